#pragma once

#include <cstdint>
#include <optional>
#include <string>

namespace fluence::io {
class Section;
}

namespace fluence::transport {

struct PhysicsOptions;

/// How the tracks within each queue are ordered.
enum class SortKey {
  none,
  shuffle,   ///< at random: the control for the others
  particle,  ///< electrons apart from positrons
  action,    ///< the queues already part the actions, so within each by slot number
  volume,
  interaction,  ///< that made the track, or last changed it
  energy,
};

enum class LaunchMode {
  synchronised,  ///< the host waits for each action
  streamed,      ///< it queues many steps, kernel by kernel
  graph,         ///< it queues many steps with one call
};

inline constexpr std::uint32_t most_track_slots = 1U << 26;

/// How the work is scheduled. None of it changes the results. What is unset, a run chooses.
struct SteppingOptions {
  std::uint32_t track_slots = 0;
  std::optional<SortKey> sort = SortKey::none;
  std::string sort_before = "advance";  ///< an action, or "advance" or "interact" for a stage
  std::uint32_t sort_every = 1;         ///< steps
  bool compact = false;                 ///< whether a sort also moves the tracks into its order
  std::optional<LaunchMode> launch = LaunchMode::streamed;
  std::optional<std::uint32_t> steps_per_launch = {};  ///< that a track may take in one kernel
};

char const* name_of(SortKey key);
char const* name_of(LaunchMode mode);

/// Reads [stepping]. Throws InputError.
SteppingOptions read_stepping(io::Section const& input, PhysicsOptions const& physics);

}  // namespace fluence::transport
