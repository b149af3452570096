#include "transport/source/mcpl.hpp"

#include <fmt/format.h>
#include <zlib.h>

#include <array>
#include <bit>
#include <cstring>

#include "core/text.hpp"

namespace fluence::transport {
namespace {

/// The fields of one particle, in turn.
struct McplRecord {
  bool single_precision;
  std::array<char, 96> bytes = {};  ///< as many as any layout has
  std::size_t used = 0;

  template <class T>
  T take() {
    T value{};
    std::memcpy(&value, &bytes[used], sizeof value);
    used += sizeof value;
    return value;
  }

  double real() { return single_precision ? take<float>() : take<double>(); }
  Vec3 vector() { return {real(), real(), real()}; }
};

/// Format 3 leaves out the largest component, whose sign is the energy's. If that is x or y, 1/z
/// stands in its place.
Vec3 unpack_projection(double first, double second, double sign) {
  auto const largest = [&](double a, double b) {
    return std::copysign(std::sqrt(max(1 - (a * a + b * b), 0.0)), sign);
  };
  if (std::fabs(first) > 1) return {largest(second, 1 / first), second, 1 / first};
  if (std::fabs(second) > 1) return {first, largest(first, 1 / second), 1 / second};
  return {first, second, largest(first, second)};
}

/// Format 2 gives a point of an octahedron whose lower half is folded outward. A negative energy
/// says that z is exactly zero.
Vec3 unpack_octahedron(double first, double second, double sign) {
  Vec3 point{first, second, 1 - std::fabs(first) - std::fabs(second)};
  if (point.z < 0) {
    point.x = (1 - std::fabs(second)) * (first < 0 ? -1 : 1);
    point.y = (1 - std::fabs(first)) * (second < 0 ? -1 : 1);
  }
  if (std::signbit(sign)) point.z = 0;
  return unit(point);
}

/// The name of a particle's first value that is impossible, if it has one.
char const* impossible_value(McplParticle const& particle) {
  auto const is_finite = [](double value) { return std::fabs(value) <= 1e100; };
  if (!is_finite(particle.energy)) return "energy";
  if (!is_finite(norm(particle.position))) return "position";
  if (!(std::fabs(norm(particle.direction) - 1) < 1e-5)) return "direction";
  if (!is_finite(particle.time)) return "time";
  if (!is_finite(particle.weight)) return "weight";
  return nullptr;
}

}  // namespace

bool is_mcpl(std::filesystem::path const& file) {
  std::unique_ptr<gzFile_s, int (*)(gzFile)> const stream(gzopen(file.c_str(), "rb"), gzclose);
  std::string start(5, '\0');
  return stream && gzread(stream.get(), start.data(), start.size()) > 0 && start == "MCPL0";
}

McplReader::McplReader(std::filesystem::path const& file)
    : file_(gzopen(file.c_str(), "rb"), gzclose), where_{file.string()} {
  if (!file_) {
    throw InputError(where_, "cannot open this MCPL file", "check that it is a file you may read");
  }
  gzbuffer(file_.get(), 1 << 17);
  read_format();
  header_.particles = read_header_value<std::uint64_t>();
  auto const comments = read_header_value<std::uint32_t>();
  auto const blobs = read_header_value<std::uint32_t>();
  read_layout();
  read_string();  // the name of the program that wrote it
  for (std::uint32_t i = 0; i < comments; ++i) read_comment();
  for (std::uint64_t i = 0; i < std::uint64_t{2} * blobs; ++i) read_string();  // keys, then data
}

void McplReader::read_format() {
  std::string start(8, '\0');
  read_header_bytes(start.data(), start.size());
  if (!start.starts_with("MCPL002") && !start.starts_with("MCPL003")) {
    throw InputError(where_, "this is not in MCPL's format 2 or 3", "write it in format 3");
  }
  header_.version = start[6] - '0';
  if (start[7] != 'L' && start[7] != 'B') refuse("the header names no byte order");
  if ((start[7] == 'L') != (std::endian::native == std::endian::little)) {
    throw InputError(where_, "this file has another byte order than this machine",
                     "write it again on a machine like this one");
  }
}

void McplReader::read_layout() {
  header_.has_userflags = read_header_value<std::uint32_t>() != 0;
  header_.has_polarisation = read_header_value<std::uint32_t>() != 0;
  header_.single_precision = read_header_value<std::uint32_t>() != 0;
  header_.universal_code = read_header_value<std::int32_t>();
  particle_bytes_ = read_header_value<std::uint32_t>();
  if (read_header_value<std::uint32_t>() != 0) {
    header_.universal_weight = read_header_value<double>();
  }
  std::uint32_t const reals =
      7 + (header_.has_polarisation ? 3 : 0) + (header_.universal_weight == 0 ? 1 : 0);
  std::uint32_t const integers =
      (header_.universal_code == 0 ? 1 : 0) + (header_.has_userflags ? 1 : 0);
  std::uint32_t const expected = reals * (header_.single_precision ? 4 : 8) + integers * 4;
  if (particle_bytes_ != expected) {
    refuse(fmt::format("the header gives a particle {} bytes, and its fields take {}",
                       particle_bytes_, expected));
  }
}

void McplReader::read_comment() {
  std::string const comment = read_string();
  if (comment == mcpl_history_comment) header_.has_history_comment = true;
  if (!comment.starts_with("stat:sum:")) return;
  std::vector const parts = split(comment, ":");
  std::optional const value = parts.size() == 4 ? parse_number(trim(parts[3])) : std::nullopt;
  if (!value || !(*value >= 0 || *value == -1)) refuse("a stat:sum comment has no valid value");
  if (*value >= 0 && !header_.sums.emplace(parts[2], *value).second) {
    refuse("two stat:sum comments have the same key");
  }
}

std::optional<McplParticle> McplReader::next() {
  McplRecord record{header_.single_precision};
  std::size_t const size = read_some(record.bytes.data(), particle_bytes_);
  if (particles_read_ == header_.particles) {
    if (size == 0) return {};
    if (particles_read_ > 0) refuse("the file goes on after its last particle");
    throw InputError(where_, "this file was not closed, so its header counts no particles",
                     "write it again, or unzip it and run mcpltool --repair on it");
  }
  if (size < particle_bytes_) {
    refuse(fmt::format("the header promises {} particles, and {} follow", header_.particles,
                       particles_read_));
  }

  McplParticle particle;
  if (header_.has_polarisation) record.vector();
  particle.position = units::cm * record.vector();
  auto const [first, second, energy] = record.vector();
  particle.energy = units::mev * std::fabs(energy);
  particle.direction = header_.version == 2 ? unpack_octahedron(first, second, energy)
                                            : unpack_projection(first, second, energy);
  particle.time = mcpl_time_unit * record.real();
  particle.weight = header_.universal_weight != 0 ? header_.universal_weight : record.real();
  particle.code =
      header_.universal_code != 0 ? header_.universal_code : record.take<std::int32_t>();
  if (header_.has_userflags) particle.userflags = record.take<std::uint32_t>();
  if (char const* const name = impossible_value(particle)) {
    refuse(fmt::format("particle {} has an impossible {}", particles_read_, name));
  }
  ++particles_read_;
  return particle;
}

std::size_t McplReader::read_some(void* bytes, std::size_t size) {
  int const found = gzread(file_.get(), bytes, size);
  int fault = Z_OK;
  if (found != static_cast<int>(size)) gzerror(file_.get(), &fault);
  if (fault != Z_OK) refuse("the file cannot be read or unpacked to its end");
  return found;
}

void McplReader::read_header_bytes(void* bytes, std::size_t size) {
  if (read_some(bytes, size) < size) refuse("the file stops inside its header");
}

template <class T>
T McplReader::read_header_value() {
  T value{};
  read_header_bytes(&value, sizeof value);
  return value;
}

std::string McplReader::read_string() {
  std::string start;
  for (auto left = read_header_value<std::uint32_t>(); left > 0;) {
    std::string piece(min<std::uint32_t>(left, 4096), '\0');
    read_header_bytes(piece.data(), piece.size());
    left -= piece.size();
    if (start.empty()) start = std::move(piece);
  }
  return start;
}

void McplReader::refuse(std::string_view cause) const {
  throw InputError(where_, cause, "the MCPL file is damaged; write or copy it again");
}

}  // namespace fluence::transport
