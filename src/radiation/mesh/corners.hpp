#pragma once

#include "radiation/mesh/mesh.hpp"

/// A corner is the part of a zone at one of its nodes (Adams 1997). It has an outer face on each
/// zone face at that node, and an inner face across each edge.
namespace fluence::radiation {

struct CornerGeometry {
  /// Area vectors point out of the corner, and are the exact negatives of those seen from beyond.
  struct Side {
    Vec3 outer;
    Vec3 inner;
    int face = 0;  ///< the zone's face that `outer` lies on
    int mate = 0;  ///< the zone's corner beyond `inner`
  };

  double volume = 0;
  int degree = 3;  ///< the number of sides: 4 at a pyramid's apex, 2 in a polygon, 1 in a segment

  /// Side k's outer face is opposite its inner one: it does not touch that edge. At an apex, so is
  /// the outer face of side (k + 1) % 4.
  std::array<Side, 4> sides;

  /// How much more area it has facing away from an axis or a centre than facing towards it.
  double net_radial_area = 0;
};

struct ZoneGeometry {
  std::array<CornerGeometry, most_corners> corners;  ///< in the order of the zone's nodes
  double volume = 0;                                 ///< the sum of the corners'
  Vec3 centre;                                       ///< the centroid, in the mesh's own dimensions
};

/// Volumes and areas are those of the whole ring or shell.
ZoneGeometry geometry_of(Mesh const& mesh, Zone const& zone);

}  // namespace fluence::radiation
