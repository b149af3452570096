#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "core/error.hpp"
#include "core/units.hpp"
#include "core/vec3.hpp"

struct gzFile_s;  // NOLINT(readability-identifier-naming): zlib's name

/// Monte Carlo Particle Lists: Kittelmann et al., Comput. Phys. Commun. 218 (2017) 17.
namespace fluence::transport {

inline constexpr double mcpl_time_unit = 1e6 * units::ns;

/// The comment by which Fluence knows its own files again.
inline constexpr std::string_view mcpl_history_comment =
    "The userflags are the numbers of the particles' histories, from 0";

/// In Fluence's units.
struct McplParticle {
  std::int32_t code = 0;  ///< PDG
  double energy = 0;      ///< kinetic
  Vec3 position;
  Vec3 direction;
  double time = 0;
  double weight = 1;
  std::uint32_t userflags = 0;
};

struct McplHeader {
  int version = 0;
  std::uint64_t particles = 0;
  bool has_userflags = false;
  bool has_history_comment = false;
  bool has_polarisation = false;
  bool single_precision = false;
  std::int32_t universal_code = 0;  ///< of all the particles, unless it is 0
  double universal_weight = 0;      ///< likewise
  /// The values of its "stat:sum:KEY:VALUE" comments, less any that are not available.
  std::map<std::string, double> sums;
};

/// Whether a file starts as one of MCPL does, plain or gzipped.
bool is_mcpl(std::filesystem::path const& file);

/// Reads formats 2 and 3, a particle at a time. Throws InputError.
///
/// MCPL's own library ends the process when a file is damaged, and checks no particle's values.
class McplReader {
 public:
  explicit McplReader(std::filesystem::path const& file);

  McplHeader const& header() const { return header_; }

  /// None after the last. All its values are finite.
  std::optional<McplParticle> next();

 private:
  void read_format();
  void read_layout();
  void read_comment();

  /// Returns how many bytes the file still had, up to `size`.
  std::size_t read_some(void* bytes, std::size_t size);
  void read_header_bytes(void* bytes, std::size_t size);
  template <class T>
  T read_header_value();

  /// Passes over a string or a blob, and returns its start.
  std::string read_string();

  [[noreturn]] void refuse(std::string_view cause) const;

  std::unique_ptr<gzFile_s, int (*)(gzFile_s*)> file_;
  Location where_;
  McplHeader header_;
  std::uint32_t particle_bytes_ = 0;
  std::uint64_t particles_read_ = 0;
};

}  // namespace fluence::transport
