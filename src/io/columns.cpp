#include "io/columns.hpp"

#include <fmt/format.h>
#include <zlib.h>

#include <algorithm>
#include <array>
#include <cstring>
#include <memory>
#include <new>

#include "core/cpus.hpp"
#include "core/threads.hpp"
#include "io/checkpoint.hpp"

namespace fluence::io {
namespace {

/// Whether bytes from the middle of a plane are spread so evenly that deflate would gain under a
/// tenth. So are the low bytes of most real numbers, on which it would spend most of its time.
bool is_incompressible(std::span<Bytef const> plane) {
  constexpr std::size_t sample = 1024;
  std::array<std::size_t, 256> counts{};
  std::size_t equal_pairs = 0;
  for (Bytef const byte : plane.subspan(plane.size() / 2, sample)) equal_pairs += counts.at(byte)++;
  return equal_pairs < sample * sample / 2 / 150;  // one pair in 256 is equal by chance
}

/// Shuffling puts the first bytes of all the values in one plane, their second bytes in the next,
/// and so on. `rows` may be fewer than a chunk has; zeros then fill it.
std::vector<std::byte> shuffle_and_deflate(Column const& column, std::span<std::byte const> rows) {
  auto const require = [](bool condition) {
    if (!condition) throw std::bad_alloc();  // zlib has no other reason to fail here
  };
  z_stream stream{};
  require(deflateInit(&stream, Z_BEST_SPEED) == Z_OK);
  std::unique_ptr<z_stream, int (*)(z_stream*)> const closer(&stream, deflateEnd);

  std::size_t const planes = column.element.size;
  std::vector<Bytef> plane(chunk_rows * column.width);
  std::vector<std::byte> packed(planes * (plane.size() + plane.size() / 4));
  stream.next_out = reinterpret_cast<Bytef*>(packed.data());
  stream.avail_out = packed.size();
  for (std::size_t byte = 0; byte < planes; ++byte) {
    Bytef* to = plane.data();
    for (std::size_t i = byte; i < rows.size(); i += planes) *to++ = static_cast<Bytef>(rows[i]);
    // Looking only for runs of one byte is fastest, but misses equal rows of several values.
    require(deflateParams(&stream, is_incompressible(plane) ? Z_NO_COMPRESSION : Z_BEST_SPEED,
                          column.width == 1 ? Z_RLE : Z_DEFAULT_STRATEGY) == Z_OK);
    stream.next_in = plane.data();
    stream.avail_in = plane.size();
    bool const is_last = byte + 1 == planes;
    require(deflate(&stream, is_last ? Z_FINISH : Z_BLOCK) == (is_last ? Z_STREAM_END : Z_OK));
    require(stream.avail_in == 0);
  }
  return {packed.data(), packed.data() + stream.total_out};
}

}  // namespace

std::uint32_t Chunk::compute_crc() const {
  return crc32_z(0, reinterpret_cast<Bytef const*>(bytes.data()), bytes.size());
}

void put_word_chunks(std::span<std::byte const> table, std::size_t width, PutChunk const& put) {
  Column const words{"", Element::of<std::uint64_t>(), ""};
  std::size_t const word = words.row_bytes();
  std::uint64_t const rows = table.size() / word / width;
  std::uint64_t const step = ColumnBuffers::rows_at_once();
  for (std::uint64_t first = 0; first < rows; first += step) {
    std::vector<Chunk> chunks;
    for (std::uint64_t row = first; row < std::min(first + step, rows); row += chunk_rows) {
      for (std::uint32_t i = 0; i < width; ++i) chunks.push_back({i, 0, row / chunk_rows, {}});
    }
    on_host_threads(chunks.size(), [&](std::size_t index) {
      Chunk& chunk = chunks[index];
      std::uint64_t const start = chunk.number * chunk_rows;
      std::vector<std::byte> column(std::min(chunk_rows, rows - start) * word);
      for (std::size_t i = 0; i < column.size() / word; ++i) {
        std::memcpy(&column[i * word], &table[((start + i) * width + chunk.column) * word], word);
      }
      chunk.bytes = shuffle_and_deflate(words, column);
    });
    for (Chunk const& chunk : chunks) put(chunk);
  }
}

ColumnBuffers::ColumnBuffers(std::vector<Column> columns)
    : columns_(std::move(columns)), buffers_(columns_.size()) {
  for (Column& column : columns_) column.rows = 0;
}

std::uint64_t ColumnBuffers::rows_at_once() { return chunk_rows * std::min(cpu_share(), 16); }

void ColumnBuffers::append_bytes(std::size_t column, std::span<std::byte const> bytes) {
  buffers_[column].insert(buffers_[column].end(), bytes.begin(), bytes.end());
  columns_[column].rows += bytes.size() / columns_[column].row_bytes();
}

void ColumnBuffers::put_chunks(PutChunk const& put, bool only_full) const {
  std::vector<Chunk> chunks;
  std::vector<std::span<std::byte const>> rows;
  for (std::uint32_t i = 0; i < columns_.size(); ++i) {
    std::size_t const full = chunk_rows * columns_[i].row_bytes();
    std::span<std::byte const> left = buffers_[i];
    std::uint64_t number = (columns_[i].rows - left.size() / columns_[i].row_bytes()) / chunk_rows;
    while (left.size() >= (only_full ? full : 1)) {
      chunks.push_back({i, 0, number++, {}});
      rows.push_back(left.first(std::min(full, left.size())));
      left = left.subspan(rows.back().size());
    }
  }
  on_host_threads(chunks.size(), [&](std::size_t i) {
    chunks[i].bytes = shuffle_and_deflate(columns_[chunks[i].column], rows[i]);
    chunks[i].crc = chunks[i].compute_crc();
  });
  for (Chunk const& chunk : chunks) put(chunk);
}

void ColumnBuffers::put_full_chunks(PutChunk const& put) {
  put_chunks(put, true);
  for (std::size_t i = 0; i < columns_.size(); ++i) {
    std::ptrdiff_t const kept = columns_[i].rows % chunk_rows * columns_[i].row_bytes();
    buffers_[i].erase(buffers_[i].begin(), buffers_[i].end() - kept);
  }
}

void ColumnBuffers::put_last_chunks(PutChunk const& put) const { put_chunks(put, false); }

void ColumnBuffers::save(CheckpointWriter& checkpoint, std::string const& prefix) const {
  for (std::size_t i = 0; i < columns_.size(); ++i) {
    checkpoint.write_value(fmt::format("{}rows{}", prefix, i), columns_[i].rows);
    checkpoint.write(fmt::format("{}buffer{}", prefix, i), buffers_[i]);
  }
}

void ColumnBuffers::restore(CheckpointReader const& checkpoint, std::string const& prefix) {
  for (std::size_t i = 0; i < columns_.size(); ++i) {
    std::string const name = fmt::format("{}buffer{}", prefix, i);
    Column& column = columns_[i];
    column.rows = checkpoint.read_value<std::uint64_t>(fmt::format("{}rows{}", prefix, i));
    buffers_[i] = checkpoint.read<std::byte>(name);
    checkpoint.require(buffers_[i].size() == column.rows % chunk_rows * column.row_bytes(), name,
                       "has another size");
  }
}

}  // namespace fluence::io
