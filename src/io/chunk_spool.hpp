#pragma once

#include <deque>
#include <filesystem>
#include <memory>

#include "io/columns.hpp"
#include "io/open_file.hpp"

namespace fluence::io {

/// Keeps chunks on disk until the results are written. HDF5 cannot promise that a growing file
/// survives a crash, so these are plain files beside the results, which only ever grow at their
/// end. A checkpoint lists them, with their lengths at that moment.
///
/// Each process makes a file of its own, and only reads those of the runs that it continues. It is
/// RESULTS.ID.part, which the next run removes if this one is killed, until a checkpoint needs it.
/// From then on it is RESULTS.ID.events.
class ChunkSpool {
 public:
  /// Makes no file until there is a chunk.
  explicit ChunkSpool(std::filesystem::path const& results);
  ~ChunkSpool();
  ChunkSpool(ChunkSpool const&) = delete;
  ChunkSpool& operator=(ChunkSpool const&) = delete;

  /// These three throw std::runtime_error, naming the file.
  void append(Chunk const& chunk);
  void read_all(PutChunk const& put) const;
  void save(CheckpointWriter& checkpoint, std::string const& prefix);

  /// Throws InputError unless the checkpoint's files are there, and whole.
  void restore(CheckpointReader const& checkpoint, std::string const& prefix);

  /// For when no checkpoint needs them: removes this process's file, and perhaps the others.
  void remove_files(bool also_inherited);

 private:
  struct File {
    std::filesystem::path path;
    std::unique_ptr<OpenFile> descriptor;  ///< so that it can be read even if it loses its name
    std::uint64_t bytes = 0;

    std::vector<Chunk> read_some(std::uint64_t& offset, int& fault) const;
    bool read_chunks(PutChunk const& put) const;
    void append(void const* data, std::size_t size);
  };

  File create_file() const;
  void keep_own_file();

  std::filesystem::path results_;
  std::deque<File> inherited_;
  File own_;
};

}  // namespace fluence::io
