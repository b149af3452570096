#pragma once

#include "radiation/mesh/mesh.hpp"

namespace fluence::radiation {

/// How the mesh that a rank holds lies in the whole one. It has at least the rank's own zones and
/// all that touch them, with zones and nodes in the whole mesh's order.
struct Share {
  int rank = 0;
  std::vector<int> owners;                  ///< the rank of each zone that is held
  std::vector<std::uint32_t> zone_numbers;  ///< in the whole mesh, and so ascending
  std::vector<std::uint32_t> node_numbers;

  /// Of the whole mesh.
  struct Counts {
    std::uint64_t zones = 0;
    std::uint64_t nodes = 0;
    std::uint64_t corners = 0;
  } whole;

  bool owns(std::size_t zone) const { return owners[zone] == rank; }
};

/// For a mesh that every rank holds whole.
Share share_whole(Mesh const& mesh, int rank, int ranks);

}  // namespace fluence::radiation
