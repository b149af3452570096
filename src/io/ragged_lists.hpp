#pragma once

#include "io/result_reader.hpp"

/// Lists of different lengths, stored one after another in some columns. A column of offsets comes
/// first: list i has the rows from offsets[i] to offsets[i + 1] of each of the others.
namespace fluence::io {

/// Where those columns are, among others.
struct ColumnRange {
  std::size_t first = 0;
  std::size_t count = 0;
};

/// Adds the `lists` that a result has under the same paths to those in `buffers`, whose offsets
/// already hold their first 0. It reads a few chunks at a time, and gives `put` those that are
/// full. Throws InputError if the result is damaged.
void append_ragged_lists(ResultReader const& result, std::uint64_t lists, ColumnBuffers& buffers,
                         ColumnRange range, PutChunk const& put);

}  // namespace fluence::io
