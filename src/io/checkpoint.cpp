#include "io/checkpoint.hpp"

#include <fmt/format.h>
#include <zlib.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <fstream>
#include <numeric>

#include "core/error.hpp"
#include "io/hdf5_objects.hpp"

// A CRC is linear: that of a whole is the exclusive or of its parts', each moved past the bytes
// that follow it. So ranks sum their own pieces, in any order.
namespace fluence::io {
namespace {

struct Seal {
  std::array<char, 24> title{"Fluence checkpoint\n"};
  std::uint64_t format = checkpoint_format;
  std::uint64_t bytes = 0;  ///< of the whole file
  std::uint64_t crc = 0;    ///< of all that follows the seal
};

constexpr std::size_t seal_room = 512;  // the least that HDF5 can leave

constexpr char const* afresh = "put back a good copy, or run without --restart to begin again";

std::uint64_t crc_of(std::span<std::byte const> bytes, std::uint64_t so_far = 0) {
  if (bytes.empty()) return so_far;
  return crc32_z(so_far, reinterpret_cast<Bytef const*>(bytes.data()), bytes.size());
}

std::uint64_t moved_past(std::uint64_t crc, std::uint64_t bytes) {
  return crc32_combine(crc, 0, static_cast<z_off_t>(bytes));
}

std::uint64_t crc_of_all(parallel::Ranks const& ranks, std::uint64_t crc) {
  std::vector<std::uint64_t> const parts = ranks.gather(crc);
  return std::reduce(parts.begin(), parts.end(), std::uint64_t{0}, std::bit_xor());
}

/// The part that the bytes from `first` to `end` have in the CRC of a file of `total` bytes.
std::uint64_t crc_in_file(std::istream& file, std::uint64_t first, std::uint64_t end,
                          std::uint64_t total) {
  std::vector<char> buffer(std::min<std::uint64_t>(end - first, 1 << 22));
  std::uint64_t crc = 0;
  for (file.seekg(first); first < end && file; first += buffer.size()) {
    buffer.resize(std::min<std::uint64_t>(buffer.size(), end - first));
    file.read(buffer.data(), buffer.size());
    crc = crc_of(as_bytes(std::span(buffer)), crc);
  }
  return moved_past(crc, total - end);
}

/// What is wrong with a file, as far as its seal tells; empty if nothing is.
std::string read_seal(std::filesystem::path const& path, std::ifstream& file, Seal& seal) {
  std::error_code fault;
  std::uint64_t const bytes = std::filesystem::file_size(path, fault);
  if (fault) return "cannot read the checkpoint: " + fault.message();
  file.open(path, std::ios::binary);
  if (!file) return "cannot read the checkpoint: " + last_fault();
  if (!file.read(reinterpret_cast<char*>(&seal), sizeof seal)) {
    return fmt::format("the checkpoint is damaged: it is truncated to {} bytes", bytes);
  }
  if (seal.title != Seal().title) return "this is not a checkpoint, or its start is damaged";
  if (seal.format == 0 || seal.format > checkpoint_format) {
    return fmt::format(
        "the checkpoint is in format {} and this release reads up to {}, so use the release that "
        "wrote it, unless it is damaged",
        seal.format, checkpoint_format);
  }
  if (seal.bytes == bytes) return {};
  return fmt::format("the checkpoint is damaged{}: it has {} bytes, and should have {}",
                     bytes < seal.bytes ? " or truncated" : "", bytes, seal.bytes);
}

/// Each rank reads a part of the file. Returns its format.
std::uint64_t verify(parallel::Ranks const& ranks, std::filesystem::path const& path) {
  auto const refuse_if_any = [&](std::string const& own) {
    std::string const cause = ranks.first_text(own);
    if (!cause.empty()) throw InputError({path.string()}, cause, afresh);
  };
  std::ifstream file;
  Seal seal;
  refuse_if_any(read_seal(path, file, seal));
  auto const start = [&](int rank) {
    return sizeof seal + ranks.block_start(seal.bytes - sizeof seal, rank);
  };
  std::uint64_t const own =
      crc_in_file(file, start(ranks.rank()), start(ranks.rank() + 1), seal.bytes);
  refuse_if_any(file ? "" : "cannot read the checkpoint: " + last_fault());
  bool const matches = crc_of_all(ranks, own) == seal.crc;
  refuse_if_any(matches ? "" : "the checkpoint is damaged: its checksum does not match");
  return seal.format;
}

/// Makes room for a new checkpoint, and passes its path on.
std::filesystem::path tidied(parallel::Ranks const& ranks, std::filesystem::path const& path) {
  if (ranks.is_root()) AtomicFile::remove_leftovers(path);
  return path;
}

}  // namespace

CheckpointWriter::CheckpointWriter(parallel::Ranks ranks, std::filesystem::path const& path)
    : file_(ranks, tidied(ranks, path), "the checkpoint " + path.string(), seal_room) {}

void CheckpointWriter::write_whole(std::string const& name, Element element, std::uint64_t size,
                                   void const* values) {
  file_.write(name, element, {size}, values, nullptr);
}

void CheckpointWriter::write_bytes(std::string const& name, Element element, std::uint64_t size,
                                   Pieces<std::byte> const& pieces) {
  Summed list{.bytes = size * element.size};
  list.offset = file_.write_pieces(name, element, {size}, nullptr, [&](Put<std::byte> const& put) {
    pieces([&](std::uint64_t first, std::span<std::byte const> bytes) {
      std::uint64_t const end = first * element.size + bytes.size();
      if (end > list.bytes) throw std::logic_error("a piece lies outside " + name);
      list.crc ^= moved_past(crc_of(bytes), list.bytes - end);
      put(first, bytes);
    });
  });
  list.crc = crc_of_all(file_.ranks(), list.crc);
  if (size > 0) summed_.push_back(list);
}

/// Only what lies between the large lists is read back.
void CheckpointWriter::seal() {
  std::fstream file(file_.temporary(), std::ios::binary | std::ios::in | std::ios::out);
  Seal seal{.bytes = std::filesystem::file_size(file_.temporary())};
  summed_.push_back({.offset = seal.bytes});
  std::sort(summed_.begin(), summed_.end(),
            [](Summed const& a, Summed const& b) { return a.offset < b.offset; });
  std::uint64_t done = sizeof seal;
  for (Summed const& list : summed_) {
    seal.crc ^= crc_in_file(file, done, list.offset, seal.bytes);
    done = list.offset + list.bytes;
    seal.crc ^= moved_past(list.crc, seal.bytes - done);
  }
  file.seekp(0).write(reinterpret_cast<char const*>(&seal), sizeof seal);
  file.close();
  if (!file) throw std::runtime_error(last_fault());
}

void CheckpointWriter::commit() {
  file_.commit([&] { seal(); });
}

CheckpointReader::CheckpointReader(parallel::Ranks ranks, std::filesystem::path const& path)
    : path_(path.string()), format_(verify(ranks, path)) {
  start_hdf5();
  errno = 0;
  file_ = H5Fopen(path.c_str(), H5F_ACC_RDONLY, FileAccess());
  std::string const fault = ranks.first_text(file_ < 0 ? last_fault() : "");
  if (fault.empty()) return;
  if (file_ >= 0) H5Fclose(file_);
  throw InputError({path_}, "cannot open the checkpoint: " + fault, afresh);
}

CheckpointReader::~CheckpointReader() { H5Fclose(file_); }

void CheckpointReader::require(bool condition, std::string const& name, char const* fault) const {
  if (condition) return;
  throw InputError({path_}, fmt::format("the checkpoint's '{}' {}", name, fault),
                   "restart with the version that wrote it, or run without --restart");
}

bool CheckpointReader::has(std::string const& name) const {
  return Handle(H5Dopen2(file_, name.c_str(), H5P_DEFAULT)) >= 0;
}

std::uint64_t CheckpointReader::size(std::string const& name) const {
  Handle const dataset(H5Dopen2(file_, name.c_str(), H5P_DEFAULT));
  require(dataset >= 0, name, "is missing");
  return H5Sget_simple_extent_npoints(Handle(H5Dget_space(dataset)));
}

void CheckpointReader::read_bytes(std::string const& name, Element element, std::uint64_t first,
                                  std::span<std::byte> bytes) const {
  std::uint64_t const count = bytes.size() / element.size;
  require(first + count <= size(name), name, "is too short");
  Handle const dataset(H5Dopen2(file_, name.c_str(), H5P_DEFAULT));
  ElementType const type(element);
  require(H5Tequal(Handle(H5Dget_type(dataset)), type) > 0, name, "is of another type");
  if (count == 0) return;
  RowSelection const rows(dataset, first, count);
  require(H5Dread(dataset, type, rows.in_memory, rows.in_file, H5P_DEFAULT, bytes.data()) >= 0,
          name, "cannot be read");
}

}  // namespace fluence::io
