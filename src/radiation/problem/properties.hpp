#pragma once

#include "radiation/problem/opacity_law.hpp"
#include "radiation/problem/waveform.hpp"

/// Reads single keys of a [[material]], for a problem whose groups and time are known.
namespace fluence::radiation {

inline constexpr double highest_temperature = 1e9;  ///< keV; far below where T^4 overflows

double read_temperature(io::Section const& input, std::string const& key);

OpacityLaw read_opacity(io::Section const& input, std::string const& key, Problem& problem);

/// The same opacity for the problem's present groups. It must not be a list.
OpacityLaw reread_opacity(OpacityLaw const& law, Problem const& problem);

struct HeatCapacity {
  std::function<double(double)> at = [](double) { return 0.0; };
  std::vector<double> kinks;
  std::shared_ptr<Table const> table = {};
};

HeatCapacity read_heat_capacity(io::Section const& input, Problem& problem);

using Source = decltype(Material::source);

/// Makes the source that is on only during a window. A formula need only be valid within it.
using SourceMaker = std::function<Source(Interval window)>;

SourceMaker read_source(io::Section const& input, Problem& problem);

Interval read_source_window(io::Section const& input, Problem& problem);

}  // namespace fluence::radiation
