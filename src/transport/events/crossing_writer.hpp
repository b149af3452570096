#pragma once

#include <filesystem>
#include <span>

#include "io/spooled_lists.hpp"
#include "transport/tally/crossing_list.hpp"
#include "transport/tally/named_tallies.hpp"

namespace fluence::transport {

/// A run's phase-space tallies.
struct PhaseSpaceLists {
  std::vector<std::string> names;
  double weight_unit = 1;      ///< of CrossingRecord::weight
  std::uint32_t capacity = 0;  ///< of the CrossingBuffer
};

/// On the root: turns the crossings of finished events into each phase-space tally's lists, and
/// keeps those compressed on disk.
class CrossingWriter {
 public:
  CrossingWriter(PhaseSpaceLists const& lists, std::filesystem::path const& results);

  /// Adds the events that come next. `records` are in any order.
  void add(EventRange events, std::vector<CrossingRecord> records);

  io::SpooledLists& lists() { return lists_; }
  io::SpooledLists const& lists() const { return lists_; }

 private:
  void add_to_tally(std::size_t tally, EventRange events, std::span<CrossingRecord const> records);

  std::size_t tallies_;
  double weight_unit_;
  io::SpooledLists lists_;
};

}  // namespace fluence::transport
