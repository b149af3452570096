#pragma once

#include "transport/physics/grid.hpp"
#include "transport/physics/random.hpp"

/// Single deflections of electrons and positrons: by atoms, and by those collisions with their
/// electrons that are too soft to make a delta ray.
namespace fluence::transport {

/// From 122 eV to 134 TeV, with 13 bins in a decade.
using ElasticGrid = OctaveGrid<2, -13, 27>;

/// The distribution of the versine, 1 - cos(theta), at the energies of one bin. Collisions are
/// counted in one transport mean free path, which ChargedTable has at the exact energy.
///
/// There are far too many to follow, and most are tiny. So the precise list keeps those beyond one
/// knot as they are, and replaces the rest by fewer with a uniform versine, which have the same
/// first two moments (Franke and Prinja, Nucl. Sci. Eng. 149 (2005) 1). That is a true Boltzmann
/// equation, so Fano's theorem holds, and boundaries need no special treatment.
struct ElasticRow {
  static constexpr std::uint32_t intervals = 40;

  struct Knot {
    float versine = 0;
    float beyond = 0;       ///< the collisions through greater angles
    float share_below = 0;  ///< of the mean versine, from those through smaller ones
    float soft = 0;         ///< how many uniform deflections stand for those
  };

  struct Split {
    float deflections = 0;  ///< that are sampled
    float hard = 0;         ///< those of them that are real collisions
    float widest_soft = 0;  ///< the greatest versine of the rest
  };

  Split usual;
  Knot knots[intervals + 1];

  /// The coarsest split with at least so many deflections, if there are that many collisions.
  FLUENCE_FUNCTION Split split_with(float deflections) const {
    if (deflections <= usual.deflections) return usual;
    Knot const& knot = knots[last_not_above(-deflections, intervals, [&](std::uint32_t i) {
      return -knots[i].beyond - knots[i].soft;
    })];
    return {knot.beyond + knot.soft, knot.beyond, 2 * knot.share_below / knot.soft};
  }

  /// The versine beyond which there are so many collisions. Between knots the density is
  /// Rutherford's.
  FLUENCE_FUNCTION float versine_with(float collisions) const {
    std::uint32_t const i = knot_with(collisions);
    float const part = (collisions - knots[i + 1].beyond) / (knots[i].beyond - knots[i + 1].beyond);
    return knots[i].versine /
           interpolate(knots[i].versine / knots[i + 1].versine, 1.0F, clamp(part, 0.0F, 1.0F));
  }

  /// The last knot with at least so many collisions beyond it, or the first.
  FLUENCE_FUNCTION std::uint32_t knot_with(float collisions) const {
    return last_not_above(-collisions, intervals,
                          [&](std::uint32_t i) { return -knots[i].beyond; });
  }

  FLUENCE_FUNCTION float sample_deflection(Split const& split, Rng& rng) const {
    float const level = split.deflections * rng.fraction();
    if (level < split.hard) return min(versine_with(level), 2.0F);
    return split.widest_soft * rng.fraction();
  }
};

/// The lengths of the flights between deflections, whose rate rises linearly along a path as the
/// particle slows.
class FlightLengths {
 public:
  /// Over `path`, the rate rises by the factor `rise`.
  FLUENCE_FUNCTION FlightLengths(float first_mean, float rise, float path)
      : first_mean_(first_mean), growth_(max(rise - 1, 0.0F) / path) {}

  /// Of the flight that starts when the particle has gone so far.
  FLUENCE_FUNCTION float sample(float gone, Rng& rng) const {
    float const slowing = 1 / (1 + growth_ * gone);
    float const at_this_rate = rng.exponential() * first_mean_ * slowing;
    return 2 * at_this_rate / (1 + std::sqrt(1 + 2 * growth_ * slowing * at_this_rate));
  }

 private:
  float first_mean_;
  float growth_;
};

}  // namespace fluence::transport
