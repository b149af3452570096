#pragma once

#include "transport/physics/charged_table.hpp"
#include "transport/physics/random.hpp"
#include "transport/physics/urban_medium.hpp"

/// How multiple scattering limits a step, and how far the step's winding path advances.
namespace fluence::transport {

/// The limits that a track takes on when it starts in, or enters, a volume.
struct UrbanLimits {
  float longest = 0;  ///< zero until they are first set
  float shortest = 0.1 * units::nm;
};

FLUENCE_FUNCTION UrbanLimits urban_limits(UrbanMedium const& medium, Species species, float energy,
                                          Slowing const& start) {
  constexpr float range_factor = 0.04F;
  constexpr float lambda_limit = 1 * units::mm;
  constexpr float slow = 10 * units::kev;
  constexpr float least = 0.01 * units::nm;
  float const mfp = start.transport_mfp;
  float const elastic_mfp =
      mfp / polynomial(energy, 2, medium.elastic_linear, medium.elastic_quadratic);
  float const shortest = medium.least_step[static_cast<int>(species)] * elastic_mfp *
                         min(0.5F + energy * (1 / slow), 1.0F);
  return {range_factor * max(start.range, mfp) * max(0.75F + 0.25F / lambda_limit * mfp, 1.0F),
          max(shortest, least)};
}

/// Whether a particle is sure to stop before any boundary. It then needs no limit and no lateral
/// displacement.
FLUENCE_FUNCTION bool stays_within(UrbanMedium const& medium, float range, float safety) {
  return range * medium.reach < safety;
}

/// Shortens a proposed path as Geant4's "UseSafety" algorithm does. The limit is smeared, so that
/// steps do not all end at the same depth.
FLUENCE_FUNCTION float limit_path(float path, UrbanLimits const& limits, float range, float safety,
                                  Rng& rng) {
  constexpr float safety_factor = 0.6F;
  float const limit =
      max(range > safety ? max(limits.longest, safety_factor * safety) : range, limits.shortest);
  if (path <= limit) return path;
  return min(path, max(limit + 0.1F * (limit - limits.shortest) * rng.normal(), limits.shortest));
}

/// Converts between the true path t and the mean advance z along the first direction, taking the
/// transport mean free path to fall linearly along the step: lambda(t) = lambda (1 - fall t).
///
/// The lateral shift depends on t - z, which at high energies is below a float's resolution of t.
/// So it finds 1 - z / t, and applies that to lengths in double precision.
class PathConversion {
 public:
  /// For a path that does not wind.
  FLUENCE_FUNCTION explicit PathConversion(float path) : path_(path) {}

  FLUENCE_FUNCTION PathConversion(float path, float energy, Slowing const& start,
                                  ChargedTable const& table)
      : path_(path) {
    if (path < shortest) return;
    tau_ = path / start.transport_mfp;
    if (path >= 0.05F * start.range) {
      if (energy < float{electron_mass} || path == start.range) {
        fall_ = path == start.range ? 1 : min(path / start.range, 1.0F);
      } else {
        float const left = max(start.range - path, 0.01F * start.range);
        float const final_mfp = table.slowing(table.energy_at_range(left)).transport_mfp;
        fall_ = max(1 - final_mfp / start.transport_mfp, 0.0F);
      }
    }
    if (tau_ < thin) {
      shortfall_ = thin_shortfall(tau_, fall_);
      return;
    }
    float const rate = fall_ + tau_;
    float const exponent = fall_ == 0  ? -rate
                           : fall_ < 1 ? rate / fall_ * single::log1p(-fall_)
                                       : -std::numeric_limits<float>::infinity();
    shortfall_ = max(1 + single::expm1(exponent) / rate, 0.0F);
  }

  FLUENCE_FUNCTION double advance() const { return path_ * (1 - double{shortfall_}); }

  /// The true path of a step that was cut short at `advance`.
  FLUENCE_FUNCTION double true_path(double advance) const {
    float const part = static_cast<float>(advance) / path_;
    if (shortfall_ == 0 || part * path_ < shortest) return advance;
    float const rate = fall_ + tau_;
    if (rate * part >= 1) return path_;
    float excess = thin_shortfall(tau_ * part, fall_ * part);
    if (tau_ * part >= thin) {
      float const straight = -single::log1p(-rate * part) / rate;
      excess = (fall_ == 0 ? straight : -single::expm1(-fall_ * straight) / fall_) / part - 1;
    }
    return min<double>(advance * (1 + double{max(excess, 0.0F)}), path_);
  }

 private:
  static constexpr float shortest = 1 * units::nm;
  static constexpr float thin = 1e-3F;

  /// To first order in tau, it is tau (fall + (1 - fall) ln(1 - fall)) / fall^2.
  FLUENCE_FUNCTION static float thin_shortfall(float tau, float fall) {
    return tau * polynomial(fall, 1 / 2., 1 / 6., 1 / 12., 1 / 20., 1 / 30.);
  }

  float path_;
  float tau_ = 0;        ///< the path over the first mean free path
  float fall_ = 0;       ///< over the whole path
  float shortfall_ = 0;  ///< 1 - z / t
};

}  // namespace fluence::transport
