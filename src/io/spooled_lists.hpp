#pragma once

#include "io/chunk_spool.hpp"
#include "io/result_file.hpp"
#include "io/result_reader.hpp"

namespace fluence::io {

/// Lists for each event, which grow as a run goes: their last rows in memory, and the rest on disk.
/// Each list is a run of `columns_per_list` columns, of which the first holds the events' offsets.
class SpooledLists {
 public:
  /// Its files lie beside `results`. Its names in a checkpoint begin with `prefix`.
  SpooledLists(std::vector<Column> columns, std::size_t columns_per_list,
               std::filesystem::path const& results, std::string prefix);

  ColumnBuffers& buffers() { return buffers_; }

  /// Moves the rows that fill whole chunks to the disk.
  void spool_full_chunks();

  void write(ResultFile& file) const;
  void save(CheckpointWriter& checkpoint);

  /// These two take up a stored run's events, and throw InputError.
  void restore(CheckpointReader const& checkpoint);
  void extend(ResultReader const& result, std::uint64_t events);

  void remove_files(bool also_inherited) { spool_.remove_files(also_inherited); }

 private:
  std::size_t columns_per_list_;
  std::string prefix_;
  ColumnBuffers buffers_;
  ChunkSpool spool_;
};

}  // namespace fluence::io
