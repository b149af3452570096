#pragma once

#include "io/csv.hpp"
#include "transport/field/map_file.hpp"

/// Readers of the text files that field solvers export. Each returns nothing for a file of another
/// format, and throws InputError for a damaged one. CST's and Poisson's tables are plain CSV.
namespace fluence::transport {

/// The header of an exported table.
struct MapHeader {
  io::CsvHeader table;
  std::string length_unit = {};     ///< where that is stated apart from the columns
  double rows = 0;                  ///< the number that it states
  bool has_gaps = false;            ///< whether NaN marks the nodes outside the solver's model
  std::vector<double> corner = {};  ///< the first node, in cm, where that is stated
};

std::optional<MapHeader> read_opera_header(io::Lines lines);
std::optional<MapHeader> read_maxwell_header(io::Lines lines, MapUnits const& given);
std::optional<MapHeader> read_comsol_header(io::Lines lines);

/// COMSOL's other layout: the axes, and then a block for each component.
std::optional<MapFile> read_comsol_grid(io::Lines lines, MapUnits const& given);

/// G4beamline's BLFieldMap.
std::optional<MapFile> read_g4beamline_map(io::Lines lines, MapUnits const& given);

/// The words of a line, between blanks and commas.
std::vector<std::string_view> words_of(std::string_view line);

/// The same words, as numbers. With `allows_nan` they may be NaN.
std::vector<double> numbers_of(std::string_view line, Location const& where,
                               bool allows_nan = false);

}  // namespace fluence::transport
