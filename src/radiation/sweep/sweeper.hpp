#pragma once

#include "radiation/state/state.hpp"
#include "radiation/sweep/angular_flux.hpp"
#include "radiation/sweep/schedule.hpp"

namespace fluence::radiation {

/// Sweeps all angles and groups across a rank's domain.
class Sweeper {
 public:
  Sweeper(State& state, Domain const& domain, Schedule const& schedule, BatchPlan const& plan,
          Closure closure, exec::Profile& profile);

  /// What the constructor allocates on the device for its tables; the plan decides the rest.
  static std::size_t table_bytes(Domain const& domain, Schedule const& schedule);

  Span<Cut const> cuts() const { return tables_.schedule.cuts; }
  std::uint64_t sweeps() const { return sweeps_; }

  /// Sets the ports' inflow to that of isotropic radiation with each corner's scalar flux.
  void guess_inflow() const;

  /// Stores isotropic radiation with each corner's scalar flux.
  void store_isotropic_flux();

  /// Must follow each change of the opacities or the step. The sweep is linear, so if the plan says
  /// so, what the old flux gives is found here once, and the iterations need not read it again.
  void begin_step();

  /// Sweeps the source in `work`, adds the result to the corners' `change`, and starts to send the
  /// outflow to other ranks. The last sweep of a step replaces the stored flux.
  void sweep(bool is_last);

  /// Waits for the other ranks, and sets the ports' `change`.
  void receive_inflow() const;

  /// The power that left through open borders in the last sweep of a step, in GJ/ns.
  double leakage() const;

 private:
  struct Tables {
    ScheduleView schedule;
    Span<std::uint32_t const> mirror_pairs;
    Span<double> leakage;  ///< through each open border
  };

  template <class Place>
  static Tables lay_out(Place& place, Domain const& domain, Schedule const& schedule);

  void sweep_all(AngularFlux::Access access, bool is_driven, double* sums, bool tallies_leakage);

  State& state_;
  ScheduleView host_schedule_;
  BatchPlan plan_;
  Closure closure_;
  exec::Uploader memory_;
  Tables tables_;
  Span<double> carried_;  ///< what the old flux adds to `change`
  AngularFlux flux_;
  std::uint64_t sweeps_ = 0;
};

}  // namespace fluence::radiation
