#include "radiation/mesh/msh_types.hpp"

// The numbers of the types and the order of the edges are Gmsh's (GmshDefines.h, and "Node
// ordering" in its manual).
namespace fluence::radiation::msh {
namespace {

/// The types of one shape, by order from 1. Where there is none the number is 0.
struct TypeFamily {
  int dimension;
  int corners;
  int edges;
  int (*complete_nodes)(int n);  ///< given the nodes along an edge, ends included
  std::array<int, 10> complete;
  std::array<int, 10> incomplete;  ///< these have nodes only at corners and along edges
};

// clang-format off
constexpr TypeFamily type_families[]{
    {3, 4, 6, [](int n) { return n * (n + 1) * (n + 2) / 6; },
     {4, 11, 29, 30, 31, 71, 72, 73, 74, 75}, {0, 0, 137, 32, 33, 79, 80, 81, 82, 83}},
    {3, 8, 12, [](int n) { return n * n * n; },
     {5, 12, 92, 93, 94, 95, 96, 97, 98}, {0, 17, 99, 100, 101, 102, 103, 104, 105}},
    {3, 6, 9, [](int n) { return n * n * (n + 1) / 2; },
     {6, 13, 90, 91, 106, 107, 108, 109, 110}, {0, 18, 111, 112, 113, 114, 115, 116, 117}},
    {3, 5, 8, [](int n) { return n * (n + 1) * (2 * n + 1) / 6; },
     {7, 14, 118, 119, 120, 121, 122, 123, 124}, {0, 19, 125, 126, 127, 128, 129, 130, 131}},
    {2, 3, 3, [](int n) { return n * (n + 1) / 2; },
     {2, 9, 21, 23, 25, 42, 43, 44, 45, 46}, {0, 0, 20, 22, 24, 52, 53, 54, 55, 56}},
    {2, 4, 4, [](int n) { return n * n; },
     {3, 10, 36, 37, 38, 47, 48, 49, 50, 51}, {0, 16, 39, 40, 41, 57, 58, 59, 60, 61}},
    {1, 2, 1, [](int n) { return n; }, {1, 8, 26, 27, 28, 62, 63, 64, 65, 66}, {}},
    {0, 1, 0, [](int) { return 1; }, {15}, {}}};

using Edge = std::array<int, 2>;
constexpr Edge line_edges[]{{0, 1}};
constexpr Edge triangle_edges[]{{0, 1}, {1, 2}, {2, 0}};
constexpr Edge quadrilateral_edges[]{{0, 1}, {1, 2}, {2, 3}, {3, 0}};
constexpr Edge tetrahedron_edges[]{{0, 1}, {1, 2}, {2, 0}, {3, 0}, {3, 2}, {3, 1}};
constexpr Edge pyramid_edges[]{{0, 1}, {0, 3}, {0, 4}, {1, 2}, {1, 4}, {2, 3}, {2, 4}, {3, 4}};
constexpr Edge prism_edges[]{{0, 1}, {0, 2}, {0, 3}, {1, 2}, {1, 4}, {2, 5}, {3, 4}, {3, 5}, {4, 5}};
constexpr Edge hexahedron_edges[]{{0, 1}, {0, 3}, {0, 4}, {1, 2}, {1, 5}, {2, 3},
                                  {2, 6}, {3, 7}, {4, 5}, {4, 7}, {5, 6}, {6, 7}};
// clang-format on

}  // namespace

std::optional<ElementType> find_element_type(std::int64_t number) {
  if (number == 0) return {};
  for (int order = 1; order <= 10; ++order) {
    for (auto const& [dimension, corners, edges, complete_nodes, complete, incomplete] :
         type_families) {
      if (number == complete[order - 1]) {
        return ElementType{dimension, corners, order, complete_nodes(order + 1)};
      }
      if (number == incomplete[order - 1]) {
        return ElementType{dimension, corners, order, corners + edges * (order - 1)};
      }
    }
  }
  return {};
}

std::span<std::array<int, 2> const> edges_of(int dimension, int corners) {
  if (corners == 2) return line_edges;
  if (corners == 3) return triangle_edges;
  if (dimension == 2) return quadrilateral_edges;
  if (corners == 4) return tetrahedron_edges;
  if (corners == 5) return pyramid_edges;
  if (corners == 6) return prism_edges;
  return hexahedron_edges;
}

}  // namespace fluence::radiation::msh
