#include "io/chunk_spool.hpp"

#include <fmt/format.h>

#include <cerrno>
#include <cstring>
#include <future>
#include <random>
#include <utility>

#include "core/error.hpp"
#include "io/checkpoint.hpp"
#include "io/output_path.hpp"

namespace fluence::io {
namespace {

/// Stands before each chunk's bytes.
struct ChunkHeader {
  std::uint32_t column = 0;
  std::uint32_t crc = 0;
  std::uint64_t number = 0;
  std::uint64_t bytes = 0;
};

[[noreturn]] void fail_to_spool(char const* action, std::filesystem::path const& path) {
  throw std::runtime_error(
      fmt::format("cannot {} the events in {}: {}", action, path.string(), std::strerror(errno)));
}

/// Repeats `move`, which is pread or pwrite, until it has moved all the bytes. If it cannot, errno
/// says why.
template <class Move, class Byte>
bool move_fully(Move move, int descriptor, Byte* data, std::size_t size, std::uint64_t offset) {
  for (std::size_t done = 0; done < size;) {
    errno = EIO;
    ssize_t const count =
        move(descriptor, data + done, size - done, static_cast<off_t>(offset + done));
    if (count <= 0 && errno != EINTR) return false;
    if (count > 0) done += count;
  }
  return true;
}

}  // namespace

void ChunkSpool::File::append(void const* data, std::size_t size) {
  if (!move_fully(pwrite, *descriptor, static_cast<char const*>(data), size, bytes)) {
    fail_to_spool("write", path);
  }
  bytes += size;
}

/// The chunks in some megabytes from `offset`, which it advances. It stops at a fault, and then
/// sets `fault` as errno would be.
std::vector<Chunk> ChunkSpool::File::read_some(std::uint64_t& offset, int& fault) const {
  constexpr std::uint64_t largest = 1 << 24;
  std::vector<Chunk> chunks;
  for (std::uint64_t const end = std::min(bytes, offset + largest / 4); offset < end;) {
    ChunkHeader header;
    bool is_read =
        move_fully(pread, *descriptor, reinterpret_cast<char*>(&header), sizeof header, offset) &&
        header.bytes <= largest;
    Chunk chunk{header.column, header.crc, header.number,
                std::vector<std::byte>(is_read ? header.bytes : 0)};
    is_read = is_read && move_fully(pread, *descriptor, chunk.bytes.data(), header.bytes,
                                    offset + sizeof header);
    if (!is_read) {
      fault = errno;
      break;
    }
    offset += sizeof header + header.bytes;
    chunks.push_back(std::move(chunk));
  }
  return chunks;
}

/// Returns whether it could read them all. Another thread reads ahead of `put`.
bool ChunkSpool::File::read_chunks(PutChunk const& put) const {
  std::uint64_t offset = 0;
  int fault = 0;
  for (std::vector<Chunk> chunks = read_some(offset, fault); fault == 0 && !chunks.empty();) {
    std::future next = std::async(std::launch::async | std::launch::deferred,
                                  [&] { return read_some(offset, fault); });
    for (Chunk const& chunk : chunks) put(chunk);
    chunks = next.get();
  }
  errno = fault;
  return fault == 0;
}

ChunkSpool::ChunkSpool(std::filesystem::path const& results) : results_(destination_of(results)) {}

ChunkSpool::~ChunkSpool() {
  if (own_.path.extension() == ".part") remove_files(false);
}

ChunkSpool::File ChunkSpool::create_file() const {
  File file{fmt::format("{}.{:08x}.part", results_.string(), std::random_device{}()), nullptr};
  file.descriptor = std::make_unique<OpenFile>(file.path, O_RDWR | O_CREAT | O_EXCL);
  if (*file.descriptor < 0) fail_to_spool("write", file.path);
  return file;
}

void ChunkSpool::append(Chunk const& chunk) {
  if (!own_.descriptor) own_ = create_file();
  ChunkHeader const header{chunk.column, chunk.crc, chunk.number, chunk.bytes.size()};
  own_.append(&header, sizeof header);
  own_.append(chunk.bytes.data(), chunk.bytes.size());
}

void ChunkSpool::read_all(PutChunk const& put) const {
  for (File const& file : inherited_) {
    if (!file.read_chunks(put)) fail_to_spool("read", file.path);
  }
  if (!own_.read_chunks(put)) fail_to_spool("read", own_.path);
}

void ChunkSpool::keep_own_file() {
  if (!exists(own_.path)) {  // another run took over the output while this one was suspended
    File const nameless = std::exchange(own_, create_file());
    if (!nameless.read_chunks([&](Chunk const& chunk) { append(chunk); })) {
      fail_to_spool("read", nameless.path);
    }
  }
  if (fsync(*own_.descriptor) != 0 && errno != EINVAL) fail_to_spool("write", own_.path);
  std::filesystem::path kept = own_.path;
  kept.replace_extension(".events");
  if (std::rename(own_.path.c_str(), kept.c_str()) != 0) fail_to_spool("keep", kept);
  own_.path = kept;
  fsync(OpenFile(kept.parent_path(), O_RDONLY));  // the new name; not every file system can
}

void ChunkSpool::save(CheckpointWriter& checkpoint, std::string const& prefix) {
  std::vector<std::uint64_t> lengths;
  auto const list = [&](File const& file) {
    checkpoint.write_text(fmt::format("{}file{}", prefix, lengths.size()), file.path.filename());
    lengths.push_back(file.bytes);
  };
  for (File const& file : inherited_) list(file);
  if (own_.descriptor) {
    keep_own_file();
    list(own_);
  }
  checkpoint.write(prefix + "file_bytes", lengths);
}

void ChunkSpool::restore(CheckpointReader const& checkpoint, std::string const& prefix) {
  std::vector<std::uint64_t> next_numbers;  // by column
  bool is_whole = true;
  auto const check = [&](Chunk const& chunk) {
    constexpr std::uint32_t most_columns = 1 << 20;
    is_whole = is_whole && chunk.column < most_columns && chunk.crc == chunk.compute_crc();
    if (!is_whole) return;
    next_numbers.resize(std::max<std::size_t>(next_numbers.size(), chunk.column + 1));
    is_whole = chunk.number == next_numbers[chunk.column]++;
  };
  for (std::uint64_t const bytes : checkpoint.read<std::uint64_t>(prefix + "file_bytes")) {
    std::filesystem::path const name =
        checkpoint.read_text(fmt::format("{}file{}", prefix, inherited_.size()));
    File& file = inherited_.emplace_back(File{results_.parent_path() / name.filename(), {}, bytes});
    file.descriptor = std::make_unique<OpenFile>(file.path, O_RDONLY);
    std::string fault = *file.descriptor < 0 ? std::strerror(errno) : "";
    if (fault.empty() && !(file.read_chunks(check) && is_whole))
      fault = "it is damaged or truncated";
    if (fault.empty()) continue;
    throw InputError({file.path.string()},
                     fmt::format("cannot read the events of {}: {}", checkpoint.path(), fault),
                     "put back a good copy, or run without --restart to begin again");
  }
}

void ChunkSpool::remove_files(bool also_inherited) {
  std::error_code ignored;
  std::filesystem::remove(own_.path, ignored);
  if (!also_inherited) return;
  for (File const& file : inherited_) std::filesystem::remove(file.path, ignored);
}

}  // namespace fluence::io
