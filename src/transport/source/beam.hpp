#pragma once

#include "core/span.hpp"
#include "transport/physics/grid.hpp"
#include "transport/physics/particle.hpp"
#include "transport/physics/random.hpp"
#include "transport/physics/slice.hpp"
#include "transport/solid/chord.hpp"
#include "transport/source/source_shape.hpp"

namespace fluence::transport {

FLUENCE_FUNCTION bool is_within(double energy, double least, double most) {
  constexpr double rounding = 1 + 1e-12;  // of a change of unit
  return energy >= least / rounding && energy <= most * rounding;
}

/// Whether the physics holds at a primary's energy. A muon may be at rest.
FLUENCE_FUNCTION bool is_transportable(double energy, Species species = Species::photon) {
  return is_within(energy, is_muon(species) ? 0 : lowest_energy, highest_energy);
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

/// The directions between two angles from an axis. They are uniform in solid angle, and so in the
/// versine, 1 - cos; or they follow the cosine law, and so are uniform in the square of the sine.
struct DirectionCone {
  double inner = 0;  ///< the versine, or the square of the sine
  double outer = 0;
  bool cosine_law = false;

  FLUENCE_FUNCTION Vec3 sample(Vec3 axis, Rng& rng) const {
    double const value = interpolate(inner, outer, rng.uniform());
    double const versine = cosine_law ? value / (1 + std::sqrt(1 - value)) : value;
    return deflect(axis, versine, rng.angle());
  }
};

/// Particles of one species. Each spread that is zero draws no random numbers. A decay is a Beam
/// for each particle that it may emit; they follow one another, and only the first is ever picked.
struct Beam {
  Particle particle;  ///< on the axis, and with the mean energy
  Vec3 position;
  bool isotropic = false;

  Vec3 across = {};  ///< the first axis of the widths, normal to the direction
  Widths spot = {};
  bool flat = false;  ///< whether `spot` has the radii of a disc, or a Gaussian's deviations
  SourceShape shape = {};
  Slice branches = {};   ///< in SourceVolumes, if it fills named volumes
  Slice confining = {};  ///< in SourceVolumes, if its shape is confined to some

  double along_normal = 0;  ///< 1 if it points out of its surface, and -1 if into it
  DirectionCone cone = {};
  Widths divergence = {};

  double energy_spread = 0;
  Slice spectrum = {};
  double time = 0;

  bool is_optical = false;  ///< whether its photons are light, which never enters the track pool
  Vec3 polarisation = {};   ///< of those; zero for none

  std::uint32_t emissions = 1;  ///< the Beams of its decay, from this one on
  double probability = 1;       ///< that a decay emits it
  double share_before = 0;

  FLUENCE_FUNCTION bool needs_navigator() const { return branches.count + confining.count > 0; }

  FLUENCE_FUNCTION bool is_point() const {
    return !spot.any() && shape.kind == SourceShape::Kind::point && !needs_navigator();
  }

  /// This takes no account of named volumes, which SourceVolumes does.
  FLUENCE_FUNCTION SourcePoint sample_point(Rng& rng) const {
    if (spot.any()) return {position + sample_across(spot, flat, rng)};
    if (shape.kind == SourceShape::Kind::point) return {position};
    SourcePoint const point = shape.sample(rng);
    return {position + point.position, point.normal};
  }

  FLUENCE_FUNCTION Vec3 sample_axis(Rng& rng) const {
    return isotropic ? sample_isotropic(rng) : particle.direction;
  }

  /// `axis` is from `sample_axis`.
  FLUENCE_FUNCTION Ray sample_ray(SourcePoint const& point, Vec3 axis, Rng& rng) const {
    Ray ray{point.position, along_normal != 0 ? along_normal * point.normal : axis};
    if (cone.outer > 0) ray.direction = cone.sample(ray.direction, rng);
    if (divergence.any()) {
      Vec3 const turn = sample_across(divergence, false, rng);
      double const angle = norm(turn);
      double const sinc = angle > 0 ? std::sin(angle) / angle : 1;
      ray.direction = std::cos(angle) * ray.direction + sinc * turn;
    }
    // The surface may be a volume's too, so the particle starts on the side to which it flies.
    if (shape.is_surface) ray.origin = ray.at(push_at(ray.origin));
    return ray;
  }

  FLUENCE_FUNCTION double sample_energy(Span<SpectrumPiece const> spectra, Rng& rng) const {
    double energy = particle.energy;
    if (spectrum.count > 0) {
      SpectrumPiece const& piece = pick(spectrum.of(spectra), rng);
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
