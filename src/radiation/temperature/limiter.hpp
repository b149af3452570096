#pragma once

#include "radiation/temperature/deficits.hpp"

namespace fluence::radiation {

/// Ends each step with no negative energy, and with the same total. The sweep is linear, so beside
/// a steep front its flux can be negative, and matter can absorb more of that than it has energy.
/// Such a deficit is taken from the rest of its zone, then from the zones nearby, and what is left
/// from the whole mesh in proportion. All ranks make the calls together.
class PositivityLimiter {
 public:
  explicit PositivityLimiter(State& state);

  /// What the constructor allocates on the device.
  static std::size_t bytes(Domain const& domain, std::size_t groups);

  /// Once after `update_emission`, which leaves a corner in deficit at T = 0: cools the matter
  /// around by as much. The sweep's source stays as it is. `deficits` are in GJ/cm^3; if there are
  /// none, they are those of the solve.
  void limit_matter(Span<double> deficits);

  /// What `limit_radiation` leaves for the caller to do, where the zones around were not enough.
  struct Remainder {
    double flux_factor = 1;     ///< by which to multiply the stored angular flux
    double excess_outflow = 0;  ///< more has left than the mesh held: GJ, or GJ/ns if steady
  };

  /// Once the scalar flux is final: makes each zone's mean non-negative in each group. That keeps
  /// each group's energy, or in a steady solve the power that it loses to absorption. It leaves the
  /// shape of the angular flux alone, and uses up the state's `work` and `change`.
  Remainder limit_radiation();

 private:
  ZoneAmounts matter() const;
  ZoneAmounts radiation() const;
  SignedSums measure_matter() const;
  void cool_matter(double factor) const;
  Remainder charge_radiation();

  State& state_;
  exec::Array<double> room_;  ///< for the matter's amounts
  double charge_ = 0;         ///< the GJ of the matter's deficit that radiation is to make up
};

}  // namespace fluence::radiation
