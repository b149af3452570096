#pragma once

#include "transport/source/source_volumes.hpp"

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

  /// False for a particle that its decay did not emit, which has no energy either.
  FLUENCE_FUNCTION bool exists() const { return weight != 0; }
};

/// A problem's primaries, as kernels see them. Each depends on nothing but the seed and its index,
/// so a tally can ask again. A decay has an index for each particle that it may emit.
struct SourceView {
  Span<Beam const> beams;
  Span<SpectrumPiece const> spectra;
  std::uint64_t primaries_per_event = 1;  ///< the indices that the beams have in each event

  /// With event files, every primary and its event. A photon with no energy is left to the beams.
  Span<Primary const> listed;
  Span<std::uint32_t const> listed_events;
  Span<double const> event_weights;  ///< EventList::relative_weights

  bool has_weights = false;             ///< whether any particle's Primary::weight differs from 1
  std::uint32_t indices_per_decay = 1;  ///< the most particles that any decay emits
  SourceVolumes volumes = {};

  /// A source in named volumes needs a navigator, which is compiled for the solids in `Known`. A
  /// kernel that knows every beam to be a point is spared the registers of that, and of the shapes.
  template <SolidSet Known = SolidSet::all, bool OnlyPoints = false>
  FLUENCE_FUNCTION Primary primary(std::uint64_t index, std::uint64_t seed) const {
    if (is_given(listed, index)) return listed[index];
    auto const find_point = [&](Beam const& source, Rng& shared, RandomKey const& own) {
      if (OnlyPoints) return SourcePoint{source.position};
      if (!source.needs_navigator()) return source.sample_point(shared);
      return SourceVolumes::find_point<Known>(volumes, source, Rng(own));
    };
    auto [beam, ray, rng] = start(beams, indices_per_decay, index, seed, find_point);
    if (beam == nullptr || (beam->probability < 1 && rng.uniform() > beam->probability)) {
      return {{ray.direction}, ray.origin, 0, 0};
    }
    double const energy = beam->sample_energy(spectra, rng);
    return {{ray.direction, energy, beam->particle.species}, ray.origin, beam->time};
  }

  /// The start and first direction of a primary. Every step may ask for them, so this has no
  /// navigator, and does not serve a source in named volumes.
  FLUENCE_FUNCTION Ray axis(std::uint64_t index, std::uint64_t seed) const {
    return find_axis(beams, listed, indices_per_decay, index, seed);
  }

  /// The beam of a primary that is an optical photon, and else null.
  FLUENCE_FUNCTION Beam const* optical_beam(std::uint64_t index, std::uint64_t seed) const {
    if (is_given(listed, index)) return nullptr;
    auto const any_point = [](Beam const&, Rng&, RandomKey const&) { return SourcePoint{}; };
    Beam const* const beam = start(beams, indices_per_decay, index, seed, any_point).beam;
    return beam != nullptr && beam->is_optical ? beam : nullptr;
  }

  FLUENCE_FUNCTION std::uint64_t event_of(std::uint64_t index) const {
    if (listed.size > 0) return listed_events[index];
    return primaries_per_event > 1 ? index / primaries_per_event : index;  // division is slow
  }

  /// A trial is what is independent of all others: a beam's primary, a decay, or a file's event.
  FLUENCE_FUNCTION std::uint64_t trial_of(std::uint64_t index) const {
    return listed.size > 0 ? listed_events[index] : decay_of(index, indices_per_decay);
  }

  FLUENCE_FUNCTION double weight_of(std::uint64_t index) const {
    return event_weights.size > 0 ? event_weights[listed_events[index]] : 1;
  }

 private:
  struct Start {
    Beam const* beam;  ///< none if its decay has fewer particles than another source's
    Ray ray;
    Rng rng;  ///< for what is still to be drawn
  };

  FLUENCE_FUNCTION static bool is_given(Span<Primary const> list, std::uint64_t index) {
    return list.size > 0 &&
           (list[index].particle.energy > 0 || is_muon(list[index].particle.species));
  }

  /// The test spares most runs a slow division.
  FLUENCE_FUNCTION static std::uint64_t decay_of(std::uint64_t index, std::uint32_t per_decay) {
    return per_decay > 1 ? index / per_decay : index;
  }

  /// All the particles of a decay draw its source and its point from the same random numbers. The
  /// first goes on with those, and each of the others has its own.
  template <class FindPoint>
  FLUENCE_FUNCTION static Start start(Span<Beam const> choices, std::uint32_t per_decay,
                                      std::uint64_t index, std::uint64_t seed,
                                      FindPoint find_point) {
    constexpr std::uint32_t point_stream = ~std::uint32_t{0};
    std::uint64_t const decay = decay_of(index, per_decay);
    auto const emission = static_cast<std::uint32_t>(index - decay * per_decay);
    auto const key = [&](std::uint32_t stream) {
      return RandomKey{seed, decay, ~std::uint64_t{0}, stream};
    };
    Rng rng(key(0));
    Beam const& source = pick(choices, rng);
    if (emission >= source.emissions) return {nullptr, {source.position, {0, 0, 1}}, rng};
    Vec3 direction = source.sample_axis(rng);
    SourcePoint const point = find_point(source, rng, key(point_stream));
    if (emission > 0) {
      rng = Rng(key(emission));
      direction = source.sample_axis(rng);
    }
    Ray const ray = source.sample_ray(point, direction, rng);
    return {&source + emission, ray, rng};
  }

  FLUENCE_OUTLINED static Ray find_axis(Span<Beam const> choices, Span<Primary const> list,
                                        std::uint32_t per_decay, std::uint64_t index,
                                        std::uint64_t seed) {
    if (is_given(list, index)) return {list[index].position, list[index].particle.direction};
    auto const find_point = [](Beam const& source, Rng& shared, RandomKey const& /*own*/) {
      return source.sample_point(shared);
    };
    return start(choices, per_decay, index, seed, find_point).ray;
  }
};

}  // namespace fluence::transport
