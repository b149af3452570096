#pragma once

#include <cstdint>

#include "core/span.hpp"
#include "transport/tally/crossing_list.hpp"

namespace fluence::transport {

/// What one event has deposited in one bin; or the photons detected there, each as 1 MeV. The
/// bins of all the tallies are numbered together.
struct alignas(16) EventDeposit {
  static constexpr int bin_bits = 30;  ///< the limit on the tallies' memory allows fewer bins
  static constexpr std::uint64_t event_limit = std::uint64_t{1} << (63 - bin_bits);
  static constexpr double unit = 0x1p-32;  ///< MeV
  static constexpr char const* overflow_message =
      "an event deposited over 4 PeV in one cell or voxel, or 4e9 photons in one sensor, which is "
      "more than can be stored; give "
      "events fewer primaries";

  std::uint64_t key = 0;     ///< never 0, which marks a vacant entry of a table
  std::uint64_t energy = 0;  ///< in fixed point, so that the order of its terms cannot change it

  /// A key keeps only the low bits of the event's number.
  FLUENCE_FUNCTION static std::uint64_t key_of(std::uint64_t event, std::uint32_t bin) {
    return std::uint64_t{1} << 63 | event << bin_bits | bin;
  }

  /// The number of its event, counted from `first`, which is under `event_limit` before it.
  FLUENCE_FUNCTION std::uint64_t event_after(std::uint64_t first) const {
    return ((key >> bin_bits) - first) & (event_limit - 1);
  }

  FLUENCE_FUNCTION std::uint32_t bin() const { return key & ((1U << bin_bits) - 1); }

  double in_mev() const { return static_cast<double>(energy) * unit; }
};

/// A hash table with linear probing. It is itself in device memory, so that it can grow while
/// graphs of kernels refer to it. Removing an entry leaves a gap, which a key from further along
/// may then take too. So whoever reads the table adds up equal keys.
struct EventHashTable {
  Span<EventDeposit> entries;  ///< a power of two
  alignas(128) std::uint32_t used = 0;
  std::uint32_t dropped = 0;    ///< deposits that found no room, which fails the run
  std::uint32_t overflows = 0;  ///< of an entry's energy, likewise
};

/// The deposits of the events in flight, in the bins of the tallies that need each event's.
/// Kernels add to them with tally/event_scorer.hpp.
struct EventBins {
  static constexpr std::uint32_t no_tally = ~std::uint32_t{0};

  EventHashTable* table = nullptr;
  Span<std::uint32_t const> first_bins;  ///< of each of those tallies
  CrossingList crossings = {};  ///< for the phase-space tallies, which are kept by event too
};

}  // namespace fluence::transport
