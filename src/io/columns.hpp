#pragma once

#include <string>
#include <vector>

#include "io/element.hpp"

/// Datasets that are too long for memory. They are built a few chunks at a time, and each chunk is
/// compressed here as HDF5's shuffle and deflate filters would, but on many threads.
namespace fluence::io {

class CheckpointReader;
class CheckpointWriter;

/// A chunk of three doubles to a row then fits HDF5's default cache of 1 MB.
inline constexpr std::uint64_t chunk_rows = 1 << 15;

/// One such dataset.
struct Column {
  std::string path;
  Element element;
  std::string units;
  std::uint64_t width = 1;  ///< with 1, the dataset has one dimension
  std::uint64_t rows = 0;

  std::size_t row_bytes() const { return width * element.size; }
};

/// `chunk_rows` rows of a column, compressed.
struct Chunk {
  std::uint32_t column = 0;
  std::uint32_t crc = 0;     ///< of `bytes`
  std::uint64_t number = 0;  ///< within its column
  std::vector<std::byte> bytes;

  std::uint32_t compute_crc() const;
};

using PutChunk = std::function<void(Chunk const&)>;

/// Compresses a table of 64-bit words, `width` to a row. Each chunk is of one column of it, so that
/// shuffling brings the zeros together. `put` is called on this thread.
void put_word_chunks(std::span<std::byte const> table, std::size_t width, PutChunk const& put);

/// The last rows of some growing columns, which are not yet in a chunk.
class ColumnBuffers {
 public:
  /// The columns begin with no rows.
  explicit ColumnBuffers(std::vector<Column> columns);

  /// With all their rows so far.
  std::vector<Column> const& columns() const { return columns_; }

  /// `values` are whole rows.
  template <class T>
  void append(std::size_t column, std::vector<T> const& values) {
    append_bytes(column, as_bytes(std::span(values)));
  }

  /// Compresses the chunks that are full, and forgets their rows. `put` is called on this thread.
  void put_full_chunks(PutChunk const& put);

  /// Compresses all the rows that it has, and keeps them.
  void put_last_chunks(PutChunk const& put) const;

  /// The checkpoint's lists get names that begin with `prefix`. `restore` throws InputError.
  void save(CheckpointWriter& checkpoint, std::string const& prefix) const;
  void restore(CheckpointReader const& checkpoint, std::string const& prefix);

  /// How many rows to append between calls of `put_full_chunks`, so that every thread has work.
  static std::uint64_t rows_at_once();

 private:
  void append_bytes(std::size_t column, std::span<std::byte const> bytes);
  void put_chunks(PutChunk const& put, bool only_full) const;

  std::vector<Column> columns_;
  std::vector<std::vector<std::byte>> buffers_;
};

}  // namespace fluence::io
