#pragma once

#include <cstdint>

namespace fluence::transport {

/// How tracks are ordered within the photon and the charged queue before they advance.
enum class SortKey {
  none,
  shuffle,   ///< at random: the control for the others
  particle,  ///< electrons apart from positrons
  action,    ///< the queues already part the actions, so within each by slot number
  volume,
};

inline constexpr std::uint32_t most_track_slots = 1U << 26;

/// How the work is scheduled. None of it changes the results.
struct SteppingOptions {
  std::uint32_t track_slots = 0;
  SortKey sort = SortKey::none;
};

}  // namespace fluence::transport
