#pragma once

#include "radiation/problem/opacity_law.hpp"
#include "radiation/problem/waveform.hpp"

/// Reads single keys of a [[material]], for a problem whose groups and time are known.
namespace fluence::radiation {

inline constexpr double highest_temperature = 1e9;  ///< keV; far below where T^4 overflows
inline constexpr double highest_source = 1e100;     ///< which leaves room to square a flux

double read_temperature(io::Section const& input, std::string const& key);

/// Whether a text is a number and at most one word, which can only be its unit.
bool is_plain_temperature(std::string const& text);

/// The `name` of an entry, which is to name a group of the results.
std::string read_name(io::Section const& entry);

/// Parses the formula of a key, and refuses a constant one that is negative or not finite. One in T
/// may use rho too.
Formula parse_formula(std::string const& text, std::string const& variable, io::Dimension result,
                      io::Section const& input, std::string const& key, std::string_view remedy);

OpacityLaw read_opacity(io::Section const& input, std::string const& key, Problem& problem);

/// The law of a table with these `axes`, whose values `in_groups` gives for any problem.
OpacityLaw tabulated_opacity(OpacityTable axes,
                             std::function<std::vector<double>(Problem const&)> const& in_groups,
                             OpacitySpectrum spectrum, io::Section const& input,
                             std::string const& key, Problem const& problem);

/// Makes the source that is on only during a window. A formula need only be valid within it.
using SourceMaker = std::function<Source(Interval window)>;

/// Reads a rate for each group: a material's `source`, or a boundary's `flux`.
SourceMaker read_source(io::Section const& input, std::string const& key, io::Dimension dimension,
                        Problem& problem);

/// From a rate for each group, or one for all.
Source varying_source(std::vector<Waveform> const& rates, Interval window);

Interval read_source_window(io::Section const& input, Problem& problem);

}  // namespace fluence::radiation
