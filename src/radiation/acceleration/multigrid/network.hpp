#pragma once

#include <cstdint>
#include <vector>

#include "core/vec3.hpp"

namespace fluence::radiation {

/// In a table of where nodes or edges go: one that goes nowhere on this rank.
inline constexpr std::uint32_t nowhere = ~std::uint32_t{0};

/// One rank's part of a graph whose edges conduct, like a network of resistors. It stands for the
/// matrix of a diffusion problem with two-point fluxes. Each edge is listed from both of its ends,
/// by the ranks that own those. An end that another rank owns is a *ghost*; ghosts are numbered
/// after the rank's own nodes.
struct Network {
  std::vector<std::uint32_t> first_edge{0};  ///< of each node, and one more
  std::vector<std::uint32_t> ends;           ///< of each edge: the node that it leads to
  std::vector<double> conductances;          ///< of each edge
  std::vector<Vec3> positions;               ///< of each node

  std::uint32_t nodes() const { return first_edge.size() - 1; }
  std::uint32_t edges() const { return ends.size(); }
};

/// A network with some nodes joined into one, and where each of the original edges went.
struct Contraction {
  Network network;
  std::vector<std::uint32_t> edge_places;  ///< `nowhere` for an edge within a joined node
};

/// Joins the nodes that have the same place, which is below `count` or `nowhere`. `places` goes on
/// with the ghosts', which may be ghosts of the result. Parallel edges' conductances are added, and
/// positions averaged.
Contraction contract(Network const& network, std::vector<std::uint32_t> const& places,
                     std::uint32_t count);

}  // namespace fluence::radiation
