#pragma once

#include "transport/optical/optics_view.hpp"

namespace fluence::transport {

/// An EmittingStep whose photons have been counted, and whose chord lies within its volume. Each of
/// its photons depends on nothing but this and its number, so any thread can make any of them.
struct Emitter {
  EmittingStep step;
  Vec3 axis;  ///< of the Cherenkov cone
  std::uint64_t id = 0;
  std::uint32_t medium = 0;
  std::uint32_t cherenkov_candidates = 0;  ///< the first of its numbers; the rest scintillate

  /// Returns how many numbers it has.
  template <SolidSet Known>
  FLUENCE_FUNCTION double prepare(NavigatorFor<Known> const& navigator, OpticsView const& optics,
                                  std::uint64_t seed) {
    Rng rng({seed ^ light_stream, step.history, step.track, step.action});
    id = rng.identifier();
    if (step.kind == EmittingStep::Kind::photon) return 1;
    medium = optics.volumes[step.volume].medium;
    OpticalMedium const& material = optics.media[medium];
    double const chord = norm(step.to - step.from);
    double const rate =
        chord > 0 ? material.cherenkov.candidates(step.charge, step.start_energy) : 0;
    double const candidates = sample_poisson(rate * step.length, rng);
    double const count = candidates + material.scintillation.sample_count(step.visible_energy, rng);
    cherenkov_candidates = static_cast<std::uint32_t>(min(candidates, 0x1p31));
    axis = chord > 0 ? (1 / chord) * (step.to - step.from) : Vec3{0, 0, 1};
    if (count > 0) confine_chord(navigator, chord);
    return count;
  }

  FLUENCE_FUNCTION Rng rng_for(std::uint32_t number, std::uint64_t seed) const {
    return Rng({seed ^ light_stream, step.history, id, number});
  }

  /// Returns false for a Cherenkov candidate that is no photon.
  FLUENCE_FUNCTION bool emit(std::uint32_t number, OpticsView const& optics, OpticalPhoton& photon,
                             Rng& rng) const {
    photon.nav = {step.path, step.volume};
    if (step.kind == EmittingStep::Kind::photon) {
      photon.position = step.from;
      photon.direction = step.to;
      photon.time = step.start_time;
      photon.energy = step.start_energy;
      photon.origin = DetectedPhoton::Origin::source;
      photon.polarise({step.polarisation[0], step.polarisation[1], step.polarisation[2]}, rng);
      return true;
    }
    double const along = rng.uniform();
    photon.position = multiply_add(along, step.to - step.from, step.from);
    photon.time = multiply_add<double>(along, step.duration, step.start_time);
    OpticalMedium const& material = optics.media[medium];
    if (number >= cherenkov_candidates) {
      material.scintillation.sample_component(rng).emit(optics.spectra, 1, photon, rng);
      return true;
    }
    auto const index_at = [&](float energy) {
      return optics.row_of(material, energy).values[OpticalMedium::index];
    };
    return material.cherenkov.emit(step, axis, along, index_at, photon, rng);
  }

 private:
  /// Light has other random numbers than the track that made it.
  static constexpr std::uint64_t light_stream = 0x00C0'FFEE'5EED'0001;

  /// A step ends just past a boundary, and the chord of a curved one may cut a corner. A photon
  /// that started there would be in the wrong volume.
  template <SolidSet Known>
  FLUENCE_FUNCTION void confine_chord(NavigatorFor<Known> const& navigator, double chord) {
    Vec3 const start = step.from;
    NavigationState const own{step.path, step.volume};
    NavigationState nav;
    double anchor = 0;
    for (int tried = 0; tried < 2 && !nav.is(own); ++tried) {
      anchor = (tried == 0 ? 0.5 : 1e-3) * chord;
      nav = navigator.locate(multiply_add(anchor, axis, start), step.path);
    }
    step.path = nav.path;
    step.volume = nav.volume;
    if (!nav.in_world() || chord == 0) return;
    Vec3 const inner = multiply_add(anchor, axis, start);
    for (int end = 0; end < 2; ++end) {
      Ray const ray{inner, end == 0 ? -axis : axis};
      double const clear =
          navigator.distance(navigator.localise(nav.path, ray), end == 0 ? anchor : chord - anchor);
      (end == 0 ? step.from : step.to) = ray.at(max(clear - 2 * push_at(inner), 0.0));
    }
  }
};

}  // namespace fluence::transport
