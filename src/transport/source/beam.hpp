#pragma once

#include "core/span.hpp"
#include "transport/physics/grid.hpp"
#include "transport/physics/particle.hpp"
#include "transport/physics/random.hpp"
#include "transport/solid/chord.hpp"

namespace fluence::transport {

/// Whether the physics holds at a primary's energy.
FLUENCE_FUNCTION bool is_transportable(double energy) {
  constexpr double rounding = 1 + 1e-12;  // of a change of unit
  return energy >= lowest_energy / rounding && energy <= highest_energy * rounding;
}

/// Picks an entry at random. Each has `share_before`, the chance of all those before it.
template <class Entry>
FLUENCE_FUNCTION Entry const& pick(Span<Entry const> entries, Rng& rng) {
  if (entries.size == 1) return entries[0];
  return entries[last_not_above(rng.uniform(), entries.size,
                                [&](std::uint32_t i) { return entries[i].share_before; })];
}

/// A range of energies over which the density is linear, or goes as 1/E. A line has no width.
struct SpectrumPiece {
  double low = 0;
  double high = 0;
  double tilt = 0;  ///< the density goes from 1 - tilt to 1 + tilt
  bool log_uniform = false;
  double share_before = 0;

  /// `u` is uniform.
  FLUENCE_FUNCTION double sample(double u) const {
    if (log_uniform) return low * std::exp(u * std::log(high / low));
    double const first = 1 - tilt;
    return interpolate(low, high, 2 * u / (first + std::sqrt(square(first) + 4 * tilt * u)));
  }

  double mean() const {
    if (log_uniform) return (high - low) / std::log1p((high - low) / low);
    return interpolate(low, high, 0.5 + tilt / 6);
  }
};

/// Sizes along the two axes across a beam.
struct Widths {
  double first = 0;
  double second = 0;

  FLUENCE_FUNCTION bool any() const { return first > 0 || second > 0; }
};

/// Particles of one species. Each spread that is zero draws no random numbers.
struct Beam {
  Particle particle;  ///< on the axis, and with the mean energy
  Vec3 position;
  bool isotropic = false;

  Vec3 across = {};  ///< the first axis of the widths, normal to the direction
  Widths spot = {};
  bool flat = false;  ///< whether `spot` has the radii of a disc, or a Gaussian's deviations
  Widths divergence = {};
  double energy_spread = 0;
  std::uint32_t first_piece = 0;  ///< of its spectrum, if it has one
  std::uint32_t pieces = 0;
  double share_before = 0;

  FLUENCE_FUNCTION Ray sample_ray(Rng& rng) const {
    Ray ray{position, isotropic ? sample_isotropic(rng) : particle.direction};
    if (spot.any()) ray.origin = position + sample_across(spot, flat, rng);
    if (divergence.any()) {
      Vec3 const turn = sample_across(divergence, false, rng);
      double const angle = norm(turn);
      double const sinc = angle > 0 ? std::sin(angle) / angle : 1;
      ray.direction = std::cos(angle) * ray.direction + sinc * turn;
    }
    return ray;
  }

  FLUENCE_FUNCTION double sample_energy(Span<SpectrumPiece const> spectra, Rng& rng) const {
    double energy = particle.energy;
    if (pieces > 0) {
      SpectrumPiece const& piece = pick(spectra.subspan(first_piece, pieces), rng);
      energy = piece.sample(rng.uniform());
    }
    return energy_spread > 0 ? max(energy + energy_spread * rng.normal(), 0.0) : energy;
  }

 private:
  FLUENCE_FUNCTION Vec3 sample_across(Widths widths, bool disc, Rng& rng) const {
    double const radius = std::sqrt(disc ? rng.uniform() : 2 * rng.exponential());
    double const angle = rng.angle();
    return radius * widths.first * std::cos(angle) * across +
           radius * widths.second * std::sin(angle) * cross(particle.direction, across);
  }
};

}  // namespace fluence::transport
