#pragma once

#include "radiation/mesh/msh_contents.hpp"

namespace fluence::radiation::msh {

/// Where a mesh came from, so that its faults can be told in the file's own numbers.
struct Origin {
  Stream const& stream;
  std::vector<Element> const& elements;         ///< by zone
  std::vector<std::uint64_t> const& node_tags;  ///< by node
};

/// Connects the zones, and throws InputError unless they are sound and conforming.
void connect_checked(Mesh& mesh, Origin const& origin);

}  // namespace fluence::radiation::msh
