#pragma once

#include <Randomize.hh>
#include <cstdint>

namespace fluence::geant4 {

/// A random key from the event's own engine, so that it depends on no other event or thread.
inline std::uint64_t draw_key() {
  auto const half = [] { return static_cast<std::uint64_t>(G4UniformRand() * 0x1p32); };
  std::uint64_t const high = half();
  return high << 32 ^ half();
}

}  // namespace fluence::geant4
