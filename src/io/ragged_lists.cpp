#include "io/ragged_lists.hpp"

#include <algorithm>
#include <utility>

namespace fluence::io {
namespace {

/// Calls `take` with the values of a result's column, a few chunks at a time.
template <class T, class Take>
void read_in_pieces(ResultReader const& result, Column const& column, Take take) {
  std::uint64_t const most = ColumnBuffers::rows_at_once();
  std::vector<T> values;
  for (std::uint64_t first = 0; first < column.rows; first += most) {
    values.resize(std::min(most, column.rows - first) * column.row_bytes() / sizeof(T));
    result.read_rows(column, first, as_writable_bytes(std::span(values)));
    take(values);
  }
}

}  // namespace

void append_ragged_lists(ResultReader const& result, std::uint64_t lists, ColumnBuffers& buffers,
                         ColumnRange range, PutChunk const& put) {
  auto const stored = [&](std::size_t index, std::uint64_t rows) {
    Column const& wanted = buffers.columns()[index];
    Column column = result.describe_column(wanted.path);
    result.require(column.element.kind == wanted.element.kind &&
                       column.element.size == wanted.element.size && column.width == wanted.width &&
                       column.rows == rows,
                   wanted.path, "has another type or shape");
    return column;
  };

  Column const offsets = stored(range.first, lists + 1);
  std::int64_t const earlier = buffers.columns()[range.first + 1].rows;
  std::int64_t end = -1;
  read_in_pieces<std::int64_t>(result, offsets, [&](std::vector<std::int64_t>& values) {
    result.require((end < 0 ? values[0] == 0 : values[0] >= end) && std::ranges::is_sorted(values),
                   offsets.path, "do not rise from 0");
    bool const is_first = std::exchange(end, values.back()) < 0;
    if (is_first) values.erase(values.begin());
    for (std::int64_t& offset : values) offset += static_cast<std::uint64_t>(earlier);
    buffers.append(range.first, values);
    buffers.put_full_chunks(put);
  });

  for (std::size_t i = range.first + 1; i < range.first + range.count; ++i) {
    read_in_pieces<std::byte>(result, stored(i, end), [&](std::vector<std::byte> const& bytes) {
      buffers.append(i, bytes);
      buffers.put_full_chunks(put);
    });
  }
}

}  // namespace fluence::io
