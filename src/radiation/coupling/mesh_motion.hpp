#pragma once

#include "parallel/all_to_all.hpp"
#include "radiation/coupling/local_mesh.hpp"
#include "radiation/domain/domain.hpp"

/// What must be found afresh when a host code moves the nodes, and what need not.
namespace fluence::radiation {

/// Gives each node of a rank's mesh the place that one host has for it, so that all ranks agree to
/// the bit. They make the calls together.
class NodeExchange {
 public:
  NodeExchange(Mesh const& mesh, Share const& share, NodePlaces places,
               parallel::World const& world);

  /// Takes x, y and z of the host's nodes, and returns the mesh's. All ranks throw InputError if
  /// any is not in the mesh's space, or if two ranks have it in different places.
  std::vector<Vec3> gather(std::vector<double> const& coordinates) const;

 private:
  parallel::World const& world_;
  Geometry geometry_;
  NodePlaces places_;
  std::size_t node_count_;
  std::vector<std::uint32_t> wanted_;  ///< the nodes that other ranks place
  parallel::AllToAll requests_;
  std::vector<std::uint32_t> asked_;  ///< those that this one places for them
};

/// The first of a rank's own zones, counted among those, that has a corner of no positive volume.
std::optional<std::uint32_t> first_inverted_zone(Mesh const& mesh, Share const& share);

/// Measures a domain afresh, once the mesh's nodes have moved. Returns whether it keeps its
/// borders, and every ordinate crosses each face of each corner the same way as before, on all
/// ranks. Its schedule then still holds; otherwise the domain must be built anew.
bool remeasure(Problem const& problem, parallel::World const& world, Domain& domain);

}  // namespace fluence::radiation
