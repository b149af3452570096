#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "transport/solid/triangle.hpp"

/// Repairs to a mesh that guess at what was meant.
namespace fluence::transport {

/// A facet or an edge, by the numbers of its vertices.
template <std::size_t N>
using Simplex = std::array<std::uint32_t, N>;

inline Triangle triangle_of(Simplex<3> const& facet, std::vector<Vec3> const& vertices) {
  return {vertices[facet[0]], vertices[facet[1]], vertices[facet[2]]};
}

/// Flips facets to agree with most of the area of their sheet, and returns how many. A sheet is a
/// set of facets connected by edges that exactly two share. Throws std::invalid_argument if one is
/// not orientable.
std::size_t turn_stray_facets(std::vector<Simplex<3>>& facets, std::vector<Vec3> const& vertices);

/// Facets that close some holes.
struct Patches {
  std::vector<Simplex<3>> facets;
  std::size_t holes = 0;
  double doubt = 0;  ///< roughly the most by which other patches could change the volume
};

/// `open` are the edges that a facet traverses with none traversing them the other way.
Patches patch_holes(std::vector<Simplex<2>> const& open, std::vector<Vec3> const& vertices);

}  // namespace fluence::transport
