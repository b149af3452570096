#pragma once

#include <cstdint>

#include "core/math.hpp"

namespace fluence::transport {

enum class Process : std::uint8_t {
  photoelectric,
  compton,
  pair_production,
  rayleigh,
  ionisation,
  bremsstrahlung,
  annihilation,
  none,
};

inline constexpr std::uint32_t process_count = static_cast<std::uint32_t>(Process::none);

/// Whether a process ends the incident track, so that Outcome::first starts a new one.
FLUENCE_FUNCTION constexpr bool absorbs(Process process) {
  return process == Process::photoelectric || process == Process::pair_production ||
         process == Process::annihilation;
}

}  // namespace fluence::transport
