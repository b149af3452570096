#pragma once

#include <filesystem>
#include <span>

#include "io/chunk_spool.hpp"
#include "io/result_reader.hpp"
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
/// keeps those compressed on disk. Its functions are those of an EventWriter.
class CrossingWriter {
 public:
  CrossingWriter(PhaseSpaceLists const& lists, std::filesystem::path const& results);

  /// Adds the events that come next. `records` are in any order.
  void add(EventRange events, std::vector<CrossingRecord> records);

  void write(io::ResultFile& file) const;
  void save(io::CheckpointWriter& checkpoint);
  void restore(io::CheckpointReader const& checkpoint);
  void extend(io::ResultReader const& result, std::uint64_t events);
  void remove_files(bool also_inherited) { spool_.remove_files(also_inherited); }

 private:
  void add_to_tally(std::size_t tally, EventRange events, std::span<CrossingRecord const> records);

  std::size_t tallies_;
  double weight_unit_;
  io::ColumnBuffers buffers_;
  io::ChunkSpool spool_;
};

}  // namespace fluence::transport
