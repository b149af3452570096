#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>

namespace fluence::radiation::msh {

/// An element lists its corners, then `order - 1` nodes along each edge, and then any nodes inside
/// its faces and its volume.
struct ElementType {
  int dimension = 0;
  int corners = 0;
  int order = 1;
  int nodes = 0;  ///< of all kinds
};

/// The point, line, triangle, quadrilateral, tetrahedron, pyramid, prism or hexahedron that Gmsh
/// gives this number.
std::optional<ElementType> find_element_type(std::int64_t number);

/// The corners at the ends of each edge of an element, in the order of the edges' nodes.
std::span<std::array<int, 2> const> edges_of(int dimension, int corners);

}  // namespace fluence::radiation::msh
