#pragma once

#include <array>
#include <functional>
#include <future>
#include <vector>

#include "exec/transfer.hpp"
#include "io/scratch_file.hpp"

namespace fluence::radiation {

/// Pieces of data in a scratch file, which are used in order, pass after pass. They go through a
/// few pinned buffers, each with a thread that writes one piece behind and reads the next ahead.
class Spill {
 public:
  static constexpr std::size_t buffers = 4;

  /// What the constructor allocates on the host, for pieces of at most this size.
  static std::size_t host_bytes(std::size_t largest) {
    return buffers * io::ScratchFile::padded(largest);
  }

  /// `sizes` has each piece's bytes.
  Spill(std::filesystem::path const& directory, std::vector<std::size_t> const& sizes);

  /// Waits for a piece's buffer, which holds what was last stored as that piece.
  std::byte* open(std::size_t piece);

  /// Hands the buffer back. The first pass must store every piece.
  void close(std::size_t piece, bool stores);

  /// Between passes: calls `work` with some bytes of a piece, and then `stores` them or not. Such
  /// calls may take the place of the first pass.
  void reach(std::size_t piece, std::size_t offset, std::size_t bytes, bool stores,
             std::function<void(std::byte*)> const& work);

 private:
  std::span<std::byte> buffer_of(std::size_t piece) const;

  std::vector<std::size_t> offsets_;  ///< in the file, with the end of the last
  std::size_t buffer_bytes_ = 0;
  std::size_t stored_ = 0;     ///< how many pieces have ever been
  bool is_disturbed_ = false;  ///< whether the buffers must read their first pieces again
  io::ScratchFile file_;
  exec::PinnedBuffer memory_;
  std::array<std::future<void>, buffers> jobs_;  // last, so that they end before the rest goes
};

}  // namespace fluence::radiation
