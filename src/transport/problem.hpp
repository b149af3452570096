#pragma once

#include <filesystem>
#include <optional>

#include "io/input.hpp"
#include "transport/field/field.hpp"
#include "transport/geometry/detector.hpp"
#include "transport/importances.hpp"
#include "transport/physics_settings.hpp"
#include "transport/source/sources.hpp"
#include "transport/stepping/options.hpp"
#include "transport/tally/named_tallies.hpp"
#include "transport/tally/statistics.hpp"

namespace fluence::transport {

inline constexpr double default_range_cut = 0.7 * units::mm;

/// A transport problem whose every setting has been checked.
struct Problem {
  std::filesystem::path geometry_file;
  Detector detector;
  std::optional<double> range_cut;  ///< everywhere; else each region's own, or the default
  bool msc = true;
  PhysicsSettings physics;
  Field field;
  Sources sources;
  bool is_given_muons = false;  ///< by a host, in the offload
  std::uint64_t primaries = 1;
  std::optional<std::uint64_t> replay;  ///< the one primary to transport, if not all
  std::uint64_t seed = 1;
  Importances importances;
  Scoring scoring;
  TallyRequests tallies;
  SteppingOptions stepping;

  /// Those that were read for it.
  std::vector<std::filesystem::path> files() const;

  /// These three give what is to be transported.
  PrimaryRange primary_range() const;
  EventRange event_range() const;
  Trials trials() const;

  /// What the results count as primaries, and give their means for, once all have `started`: a
  /// decay is one, whatever it emits, and so is each history that made a phase-space file.
  std::uint64_t counted_primaries(std::uint64_t started) const;
};

/// Reads an input and the detector that it names. Throws InputError.
Problem read_problem(io::Section const& input);

/// The parts of that which read [source] and [run], and may do so again for the same detector.
void read_primaries(io::Section const& input, Problem& problem);
std::uint64_t read_seed(io::Section const& input);

}  // namespace fluence::transport
