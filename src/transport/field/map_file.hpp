#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "core/error.hpp"
#include "core/units.hpp"
#include "io/quantity.hpp"

namespace fluence::transport {

inline constexpr double strongest_field = 1e6 * units::tesla;
inline constexpr double widest_map = 1e6 * units::km;

/// A column of a CSV file, or a dataset of an HDF5 file.
struct MapColumn {
  std::string name;                ///< as the file has it
  std::vector<double> values;      ///< finite, in cm or tesla
  std::vector<std::size_t> shape;  ///< with the last index running fastest
};

/// The numbers in a field map's file, not yet checked to make a grid.
struct MapFile {
  std::string path;
  std::vector<MapColumn> coordinates;  ///< r and z, or x, y and z
  std::vector<MapColumn> components;   ///< Br, Bphi and Bz, or Bx, By and Bz; Bphi may be empty
  std::vector<int> lines;              ///< of each row of a CSV file

  Location where(std::size_t row) const { return {path, lines.empty() ? 0 : lines[row]}; }
};

/// The units that an input gives for its map.
struct MapUnits {
  std::optional<double> length;
  std::optional<double> field;
};

/// Reads an HDF5 file, a CSV file or a field solver's export. Throws InputError.
MapFile read_map_file(std::filesystem::path const& path, MapUnits const& given);

}  // namespace fluence::transport
