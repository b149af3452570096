#pragma once

#include "transport/physics/charged_table.hpp"
#include "transport/physics/random.hpp"
#include "transport/physics/urban_medium.hpp"

/// How multiple scattering limits a step, and how far the step's winding path advances.
namespace fluence::transport {

/// The limits that a track takes on when it starts in, or enters, a volume.
struct UrbanLimits {
  double longest = 0;  ///< zero until they are first set
  double shortest = 0.1 * units::nm;
};

FLUENCE_FUNCTION UrbanLimits urban_limits(UrbanMedium const& medium, Particle const& particle,
                                          Slowing const& start) {
  constexpr double range_factor = 0.04;
  constexpr double lambda_limit = 1 * units::mm;
  double const mfp = start.transport_mfp;
  double const elastic_mfp =
      mfp / polynomial(particle.energy, 2, medium.elastic_linear, medium.elastic_quadratic);
  double const shortest = medium.least_step[static_cast<int>(particle.species)] * elastic_mfp *
                          min(0.5 + particle.energy / (10 * units::kev), 1.0);
  return {range_factor * max(start.range, mfp) * max(0.75 + 0.25 * mfp / lambda_limit, 1.0),
          max(shortest, 0.01 * units::nm)};
}

/// Whether a particle is sure to stop before any boundary. It then needs no limit and no lateral
/// displacement.
FLUENCE_FUNCTION bool stays_within(UrbanMedium const& medium, double range, double safety) {
  return range * medium.reach < safety;
}

/// Shortens a proposed path as Geant4's "UseSafety" algorithm does. The limit is smeared, so that
/// steps do not all end at the same depth.
FLUENCE_FUNCTION double limit_path(double path, UrbanLimits const& limits, double range,
                                   double safety, Rng& rng) {
  constexpr double safety_factor = 0.6;
  double const limit =
      max(range > safety ? max(limits.longest, safety_factor * safety) : range, limits.shortest);
  if (path <= limit) return path;
  return min(path, max(limit + 0.1 * (limit - limits.shortest) * rng.normal(), limits.shortest));
}

/// Converts between the true path t and the mean advance z along the first direction, taking the
/// transport mean free path to fall linearly along the step: lambda(t) = lambda (1 - fall t).
class PathConversion {
 public:
  /// For a path that does not wind.
  FLUENCE_FUNCTION explicit PathConversion(double path) : path_(path), advance_(path) {}

  FLUENCE_FUNCTION PathConversion(double path, double energy, Slowing const& start,
                                  ChargedTable const& table)
      : path_(path), advance_(path), mfp_(start.transport_mfp) {
    if (path < 1 * units::nm) return;
    if (path >= 0.05 * start.range) {
      if (energy < electron_mass || path == start.range) {
        fall_ = 1 / start.range;
      } else {
        double const left = max(start.range - path, 0.01 * start.range);
        double const final_mfp = table.slowing(table.energy_at_range(left, energy)).transport_mfp;
        fall_ = max(1 - final_mfp / mfp_, 0.0) / path;
      }
    }
    double const rate = fall_ + 1 / mfp_;
    double const spent = fall_ * path;
    double const exponent = fall_ == 0  ? -rate * path
                            : spent < 1 ? rate / fall_ * std::log1p(-spent)
                                        : -infinity;
    advance_ = min(-std::expm1(exponent) / rate, path);
  }

  FLUENCE_FUNCTION double advance() const { return advance_; }

  /// The true path of a step that was cut short at `advance`.
  FLUENCE_FUNCTION double true_path(double advance) const {
    if (advance_ == path_ || advance < 1 * units::nm) return advance;
    double const rate = fall_ + 1 / mfp_;
    if (rate * advance >= 1) return path_;
    double const straight = -std::log1p(-rate * advance) / rate;
    return clamp(fall_ == 0 ? straight : -std::expm1(-fall_ * straight) / fall_, advance, path_);
  }

 private:
  double path_;
  double advance_;
  double mfp_ = infinity;
  double fall_ = 0;
};

}  // namespace fluence::transport
