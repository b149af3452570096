#pragma once

#include "transport/optical/emitter.hpp"

namespace fluence::transport {

/// A material that has absorbed a photon, and has more to emit.
struct Excitation {
  NavigationState nav;
  Vec3 position;
  double time = 0;
  Luminescence const* light = nullptr;
  float share = 0;  ///< of its spectrum that is below the photon's energy
  std::uint32_t photons = 0;
};

/// What the host reads back from the kernels of light.
struct LightTotals {
  std::uint64_t photons = 0;  ///< of all the emitters
  alignas(128) std::uint32_t started = 0;
  alignas(128) std::uint32_t detected = 0;
};

/// The tables and arrays of a LightTransport, as its kernels see them.
struct LightState {
  static constexpr double most_photons = 0x1p31;  ///< in one sequence of numbers
  static constexpr std::uint32_t photons_in_stride = 64;
  static constexpr std::uint32_t most_waiting = 32;  ///< excitations, for each thread

  Hierarchy hierarchy;
  OpticsView optics;
  std::uint64_t seed = 0;
  LightTotals* totals = nullptr;

  /// These four have an entry for each step.
  Span<Emitter> emitters;
  Span<std::uint32_t> photons_of_steps;
  Span<std::uint32_t> first_photons;
  Span<PhotonCounts> counts;

  Span<std::uint32_t> step_of_stride;
  Span<DetectedPhoton> detected;
  Span<Excitation> excitations;

  /// The step that has a photon, which is from `first` and before `end`.
  FLUENCE_FUNCTION std::uint32_t step_among(std::uint32_t first, std::uint32_t end,
                                            std::uint32_t photon) const {
    return first + last_not_above(photon, end - first,
                                  [&](std::uint32_t i) { return first_photons[first + i]; });
  }
};

}  // namespace fluence::transport
