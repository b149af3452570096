#pragma once

#include <optional>
#include <utility>

#include "radiation/mesh/topology.hpp"

namespace fluence::radiation {

/// Zones that have the nodes of a face in common, yet cannot be neighbours.
struct Clash {
  enum class Kind {
    crowded,    ///< three zones have the face
    same_side,  ///< two zones lie on one side of it
    twisted     ///< two zones join its four nodes by different edges
  };

  Kind kind;
  std::vector<std::uint32_t> zones;  ///< ascending
};

/// Sets every zone's neighbours from the nodes that they share, or stops at a clash.
std::optional<Clash> connect(Mesh& mesh);

/// The faces that have no neighbour, ascending.
std::vector<FaceId> exterior_faces(Mesh const& mesh);

/// Finds faces by their nodes, given in any order.
class FaceIndex {
 public:
  FaceIndex(Mesh const& mesh, std::vector<FaceId> const& faces);

  std::optional<FaceId> find(FaceNodes const& nodes) const;

 private:
  std::vector<std::pair<FaceNodes, FaceId>> entries_;
};

}  // namespace fluence::radiation
