#pragma once

#include <vector>

#include "transport/field/field_map.hpp"
#include "transport/field/map_file.hpp"

namespace fluence::transport {

/// The arrays that all of a problem's maps share.
struct MapTables {
  std::vector<double> coordinates;
  std::vector<FieldNode> nodes;

  /// Arranges a file's numbers as a grid, with the field multiplied by `scale`. Throws InputError
  /// unless they give each node of a rectilinear grid exactly once.
  MapGrid add(MapFile const& file, double scale, Vec3 origin);
};

}  // namespace fluence::transport
