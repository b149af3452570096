#pragma once

#include "radiation/mesh/msh_contents.hpp"

namespace fluence::radiation::msh {

/// Where a mesh came from, so that its faults can be told in the file's own numbers.
struct Origin {
  Stream const& stream;
  std::vector<Element> const& elements;         ///< by zone
  std::vector<std::uint64_t> const& node_tags;  ///< by node
};

/// Reverses the zones that are inside out, and connects all by the nodes that they share. Throws
/// InputError unless they are sound and conforming.
void connect_checked(Mesh& mesh, Origin const& origin);

/// Merges coincident nodes, with a warning, if zones touch without sharing theirs. Throws
/// InputError if any still touch or overlap, or if a named boundary lies between them, which may be
/// meant as a wall.
void join_touching_zones(Mesh& mesh, Origin const& origin);

}  // namespace fluence::radiation::msh
