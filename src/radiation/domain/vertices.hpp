#pragma once

#include <vector>

#include "radiation/domain/view.hpp"
#include "radiation/mesh/share.hpp"

namespace fluence::radiation {

/// A vertex is the corners around a node of the mesh, which move as one in the smooth errors that
/// multigrid corrects. The small faces of stretched zones hold corners together too weakly for
/// that, so a node among such zones is several vertices.
struct Vertices {
  std::vector<std::uint32_t> of_corner;
  std::uint32_t count = 0;
  std::vector<Vec3> positions;

  /// Edges cross inner faces, and the outer faces between vertices. Each is listed from both its
  /// ends. An end beyond a shared border is `count` plus that border.
  std::vector<std::uint32_t> first_edge;
  std::vector<std::uint32_t> ends;

  /// For each shared border: the vertex on this side, whether it goes on beyond, and the volume of
  /// the corner there.
  std::vector<std::uint32_t> at_borders;
  std::vector<std::uint8_t> is_joined;
  std::vector<double> ghost_volumes;

  std::vector<int> peers;  ///< the other ranks that have any of this one's nodes
};

/// The corner beyond a shared border.
struct GhostCorner {
  double volume = 0;
  double largest_face = 0;  ///< the square of its area
};

/// `mesh_zones` are the places in `mesh` of the domain's zones.
Vertices find_vertices(Mesh const& mesh, Share const& share, DomainView const& domain,
                       std::vector<std::uint32_t> const& mesh_zones,
                       std::vector<GhostCorner> const& ghosts);

}  // namespace fluence::radiation
