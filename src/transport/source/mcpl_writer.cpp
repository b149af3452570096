#include "transport/source/mcpl_writer.hpp"

#include <fmt/format.h>

#include <array>
#include <bit>
#include <cerrno>
#include <cstring>

namespace fluence::transport {
namespace {

/// The inverse of the reader's `unpack_projection`. The last of the three is the energy.
Vec3 pack_projection(Vec3 direction, double energy) {
  auto const [x, y, z] = direction;
  if (std::fabs(z) >= max(std::fabs(x), std::fabs(y))) return {x, y, std::copysign(energy, z)};
  double const inverse = z != 0 ? 1 / z : infinity;
  if (std::fabs(x) >= std::fabs(y)) return {inverse, y, std::copysign(energy, x)};
  return {x, inverse, std::copysign(energy, y)};
}

}  // namespace

McplWriter::McplWriter(std::filesystem::path const& file, std::uint64_t particles,
                       std::uint64_t histories)
    : path_(file), file_(file), stream_(std::fopen(file_.temporary().c_str(), "wb"), std::fclose) {
  if (!stream_) fail();
  buffer_ = std::endian::native == std::endian::little ? "MCPL003L" : "MCPL003B";
  put(particles);
  constexpr std::uint32_t comments = 2;
  constexpr std::uint32_t particle_bytes = 8 * 8 + 2 * 4;
  // After the comments: no blobs; user flags; no polarisation, single precision or universal code;
  // a particle's size; and no universal weight.
  put(std::array<std::uint32_t, 8>{comments, 0, 1, 0, 0, 0, particle_bytes, 0});
  put_string("Fluence");
  put_string(mcpl_history_comment);
  put_string(fmt::format("stat:sum:histories:{:24}", histories));
}

void McplWriter::add(McplParticle const& particle) {
  put((1 / units::cm) * particle.position);
  put(pack_projection(particle.direction, particle.energy / units::mev));
  put(particle.time / mcpl_time_unit);
  put(particle.weight);
  put(particle.code);
  put(particle.userflags);
  if (buffer_.size() > 1 << 20) flush();
}

void McplWriter::commit() {
  flush();
  if (std::fclose(stream_.release()) != 0) fail();
  file_.commit();
}

template <class T>
void McplWriter::put(T const& value) {
  buffer_.append(reinterpret_cast<char const*>(&value), sizeof value);
}

void McplWriter::put_string(std::string_view text) {
  put(static_cast<std::uint32_t>(text.size()));
  buffer_ += text;
}

void McplWriter::flush() {
  if (std::fwrite(buffer_.data(), 1, buffer_.size(), stream_.get()) < buffer_.size()) fail();
  buffer_.clear();
}

void McplWriter::fail() const {
  throw std::runtime_error(
      fmt::format("cannot write {}: {}; the results hold its particles, so `fluence merge` can "
                  "write it from them",
                  path_.string(), std::strerror(errno)));
}

}  // namespace fluence::transport
