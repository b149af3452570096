#include "support/meshes.hpp"

#include <random>
#include <sstream>

#include "radiation/mesh/connect.hpp"
#include "radiation/mesh/generate.hpp"

namespace fluence::test {
namespace {

using radiation::Shape;

/// By corners of the hexahedron, with 8 for its centre.
std::vector<std::vector<int>> pieces_of(Shape shape) {
  switch (shape) {
    case Shape::tetrahedron:
      return {{0, 1, 2, 6}, {0, 2, 3, 6}, {0, 3, 7, 6}, {0, 7, 4, 6}, {0, 4, 5, 6}, {0, 5, 1, 6}};
    case Shape::pyramid:
      return {{0, 1, 2, 3, 8}, {7, 6, 5, 4, 8}, {0, 4, 5, 1, 8},
              {1, 5, 6, 2, 8}, {2, 6, 7, 3, 8}, {3, 7, 4, 0, 8}};
    case Shape::prism:
      return {{0, 1, 2, 4, 5, 6}, {0, 2, 3, 4, 6, 7}};
    default:
      return {{0, 1, 2, 3, 4, 5, 6, 7}};
  }
}

void rotate(double& a, double& b, double angle) {
  double const first = a * std::cos(angle) - b * std::sin(angle);
  b = a * std::sin(angle) + b * std::cos(angle);
  a = first;
}

}  // namespace

radiation::Mesh distorted_cube(std::uint32_t n, Shape shape, Distortion distortion) {
  radiation::Mesh const box = radiation::make_box({n, n, n}, {1, 1, 1});
  radiation::Mesh mesh;
  std::mt19937 random(n);
  for (Vec3 node : box.nodes) {
    for (double* const x : {&node.x, &node.y, &node.z}) {
      if (*x > 0 && *x < 1) *x += distortion.jitter * (random() * 0x1p-31 - 1) / n;
      *x -= 0.5;
    }
    rotate(node.x, node.y, distortion.twist * node.z);
    rotate(node.y, node.z, distortion.tilt);
    mesh.nodes.push_back(node + Vec3{0.5, 0.5, 0.5});
  }
  for (radiation::Zone const& whole : box.zones) {
    std::vector<std::uint32_t> nodes(whole.nodes.begin(), whole.nodes.end());
    if (shape == Shape::pyramid) {
      Vec3 centre;
      for (std::uint32_t const node : nodes) centre = centre + 0.125 * mesh.nodes[node];
      nodes.push_back(mesh.nodes.size());
      mesh.nodes.push_back(centre);
    }
    for (std::vector<int> const& piece : pieces_of(shape)) {
      radiation::Zone& zone = mesh.zones.emplace_back();
      zone.shape = shape;
      for (std::size_t c = 0; c < piece.size(); ++c) zone.nodes[c] = nodes[piece[c]];
    }
  }
  if (connect(mesh)) throw std::logic_error("the pieces do not fit");
  return mesh;
}

std::string msh_text(radiation::Mesh const& mesh) {
  std::ostringstream text;
  text.precision(17);
  text << "$MeshFormat\n2.2 0 8\n$EndMeshFormat\n$Nodes\n" << mesh.nodes.size() << '\n';
  int tag = 0;
  for (Vec3 const node : mesh.nodes)
    text << ++tag << ' ' << node.x << ' ' << node.y << ' ' << node.z << '\n';
  text << "$EndNodes\n$Elements\n" << mesh.zones.size() << '\n';
  for (radiation::Zone const& zone : mesh.zones) {
    text << ++tag << ' ' << std::array{4, 7, 6, 5}[static_cast<std::size_t>(zone.shape)]
         << " 2 0 1";
    for (int c = 0; c < corner_count(zone.shape); ++c) text << ' ' << zone.nodes[c] + 1;
    text << '\n';
  }
  text << "$EndElements\n";
  return text.str();
}

}  // namespace fluence::test
