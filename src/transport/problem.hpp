#pragma once

#include <filesystem>
#include <optional>

#include "io/input.hpp"
#include "transport/field/field.hpp"
#include "transport/geometry/detector.hpp"
#include "transport/source/source.hpp"
#include "transport/stepping/options.hpp"
#include "transport/tally/layout.hpp"

namespace fluence::transport {

inline constexpr double default_range_cut = 0.7 * units::mm;

struct Sources {
  std::vector<Source> beams;
};

/// A transport problem whose every setting has been checked.
struct Problem {
  std::filesystem::path geometry_file;
  Detector detector;
  std::optional<double> range_cut;  ///< everywhere; else each region's own, or the default
  bool msc = true;
  bool rayleigh = false;
  Field field;
  Sources sources;
  std::uint64_t primaries = 1;
  std::uint64_t seed = 1;
  Scoring scoring;
  SteppingOptions stepping;
};

/// Reads an input and the detector that it names. Throws InputError.
Problem read_problem(io::Section const& input);

}  // namespace fluence::transport
