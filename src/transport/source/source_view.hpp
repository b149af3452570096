#pragma once

#include "transport/source/beam.hpp"

namespace fluence::transport {

/// Primaries are numbered from 0 across all ranks, and there are fewer than this.
inline constexpr std::uint64_t primary_limit = std::uint64_t{1} << 40;

struct PrimaryRange {
  std::uint64_t first = 0;
  std::uint64_t end = 0;

  std::uint64_t size() const { return end - first; }
};

struct Primary {
  Particle particle;
  Vec3 position;
  double time = 0;
  double weight = 1;  ///< of its tracks, beyond that of its event
};

/// A problem's primaries, as kernels see them. Each depends on nothing but the seed and its index,
/// so a tally can ask again.
struct SourceView {
  Span<Beam const> beams;
  Span<SpectrumPiece const> spectra;
  std::uint64_t primaries_per_event = 1;  ///< from the beams

  /// With event files, every primary and its event. One with no energy is left to the beams.
  Span<Primary const> listed;
  Span<std::uint32_t const> listed_events;
  Span<double const> event_weights;  ///< EventList::relative_weights

  bool has_weights = false;  ///< whether any Primary::weight differs from 1

  FLUENCE_FUNCTION Primary primary(std::uint64_t index, std::uint64_t seed) const {
    if (is_given(listed, index)) return listed[index];
    Rng rng = rng_for(index, seed);
    Beam const& beam = pick(beams, rng);
    Ray const ray = beam.sample_ray(rng);
    return {{ray.direction, beam.sample_energy(spectra, rng), beam.particle.species}, ray.origin};
  }

  /// The start and first direction of a primary.
  FLUENCE_FUNCTION Ray axis(std::uint64_t index, std::uint64_t seed) const {
    return find_axis(beams, listed, index, seed);
  }

  FLUENCE_FUNCTION std::uint64_t event_of(std::uint64_t index) const {
    return listed.size > 0 ? listed_events[index] : index / primaries_per_event;
  }

  /// A trial is what is independent of all others: a beam's primary, or a file's whole event.
  FLUENCE_FUNCTION std::uint64_t trial_of(std::uint64_t index) const {
    return listed.size > 0 ? listed_events[index] : index;
  }

  FLUENCE_FUNCTION double weight_of(std::uint64_t index) const {
    return event_weights.size > 0 ? event_weights[listed_events[index]] : 1;
  }

 private:
  FLUENCE_FUNCTION static bool is_given(Span<Primary const> list, std::uint64_t index) {
    return list.size > 0 && list[index].particle.energy > 0;
  }

  FLUENCE_FUNCTION static Rng rng_for(std::uint64_t index, std::uint64_t seed) {
    return Rng({.seed = seed, .primary = index, .track = ~std::uint64_t{0}});
  }

  FLUENCE_OUTLINED static Ray find_axis(Span<Beam const> choices, Span<Primary const> list,
                                        std::uint64_t index, std::uint64_t seed) {
    if (is_given(list, index)) return {list[index].position, list[index].particle.direction};
    Rng rng = rng_for(index, seed);
    return pick(choices, rng).sample_ray(rng);
  }
};

}  // namespace fluence::transport
