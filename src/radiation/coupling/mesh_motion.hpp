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
  /// any is not finite, or if two ranks have it in different places.
  std::vector<Vec3> gather(std::vector<double> const& coordinates) const;

 private:
  parallel::World const& world_;
  NodePlaces places_;
  std::size_t node_count_;
  std::vector<std::uint32_t> wanted_;  ///< the nodes that other ranks place
  parallel::AllToAll requests_;
  std::vector<std::uint32_t> asked_;  ///< those that this one places for them
};

/// The first of a rank's own zones, counted among those, that has a corner of no positive volume.
std::optional<std::uint32_t> first_inverted_zone(Mesh const& mesh, Share const& share);

/// Whether a domain whose nodes have moved has the same borders, and every ordinate crosses each
/// face of each corner the same way as before. Its schedule then still holds.
bool sweeps_alike(Domain const& before, Domain const& after, Quadrature const& quadrature);

/// For such a domain: takes over the vertices from before, which multigrid has built on, and moves
/// them with the nodes.
void keep_vertices(Domain& before, Domain& after, Mesh const& mesh);

}  // namespace fluence::radiation
