#include <algorithm>
#include <limits>
#include <numbers>
#include <stdexcept>

#include "radiation/mesh/connect.hpp"
#include "radiation/mesh/generate.hpp"

// The sphere is a rounded cube, the core, inside layers that grow from its surface.
//
// Every node is a point p of a rectangular lattice in [-1, 1]^3, divided by a number w(p). Where w
// is a sum of functions of one coordinate each, the four points (p, w) of a face are a
// parallelogram, and the face, which is its projection, is exactly planar. The core and the layers
// are built so, because the sweep must lag warped faces. No such sum is quite a sphere: the layers
// bulge by up to 3.5%, which a thin skin of slightly warped layers takes up.
namespace fluence::radiation {
namespace {

constexpr double rounding = 0.1;     // of the core: more would flatten the zones at its vertices
constexpr double least_skin = 0.07;  // of the radius: twice the bulge

struct Layout {
  std::uint32_t width = 1;  ///< zones along an edge of the core
  std::uint32_t layers = 1;

  double zones() const { return square(width) * (width + 6.0 * layers); }
};

/// Zones are most even with half as many layers as the core is wide. A coarse sphere has few
/// layouts to choose from, and a fine one can afford to be closer in both count and shape.
Layout choose_layout(std::uint32_t zones) {
  Layout best;
  double least_cost = std::numeric_limits<double>::infinity();
  for (std::uint32_t width = 1; std::pow(width, 3) <= zones; ++width) {
    for (std::uint32_t layers = (width + 4) / 5; layers <= width; ++layers) {
      Layout const layout{width, layers};
      double const cost = std::fabs(layout.zones() / zones - 1) +
                          0.2 / width * square(std::log(2.0 * layers / width));
      if (cost < least_cost && layout.zones() <= most_zones) {
        least_cost = cost;
        best = layout;
      }
    }
  }
  return best;
}

/// Places the nodes of the unit sphere.
class Mapping {
 public:
  explicit Mapping(Layout layout)
      : layout_(layout), half_core_(1 / (1.35 + 1.5 * layout.layers / layout.width)) {
    auto const skin = std::ceil(least_skin / (1 - half_core_) * layout.layers);
    planar_layers_ = layout.layers - static_cast<std::uint32_t>(skin);
  }

  /// The lattice point of a node of the core. Those on its surface are at equal angles.
  Vec3 lattice_point(std::uint32_t node) const {
    std::uint32_t const row = layout_.width + 1;
    return {coordinate(node % row), coordinate(node / row % row), coordinate(node / row / row)};
  }

  /// Layer 0 is the core. For the others, `point` is on the lattice's surface.
  Vec3 place(Vec3 point, std::uint32_t layer) const {
    // Sorted, so that the mesh has the symmetries of the cube to the last bit.
    std::array sizes{std::fabs(point.x), std::fabs(point.y), std::fabs(point.z)};
    std::ranges::sort(sizes);
    auto const [u, v, largest] = sizes;
    if (layer == 0) return (1 / core_divisor(u, v, largest)) * point;
    if (layer <= planar_layers_) return (1 / layer_divisor(u, v, layer)) * point;

    double const blend =
        static_cast<double>(layer - planar_layers_) / (layout_.layers - planar_layers_);
    return ((1 - blend) / layer_divisor(u, v, planar_layers_) + blend / norm({u, v, 1})) * point;
  }

 private:
  double coordinate(std::uint32_t index) const {
    double const even = (2.0 * index - layout_.width) / layout_.width;
    return std::fabs(even) == 1 ? even : std::tan(std::numbers::pi / 4 * even);
  }

  double core_divisor(double u, double v, double w) const {
    return (1 + rounding * (u * u + v * v + w * w)) / ((1 + rounding) * half_core_);
  }

  /// The sum of a function of u and one of v that spaces the layers evenly where u = v.
  double layer_divisor(double u, double v, std::uint32_t layer) const {
    double const depth = static_cast<double>(layer) / layout_.layers;
    auto const on_diagonal = [&](double s) {
      return 1 / ((1 - depth) / core_divisor(s, s, 1) + depth / norm({s, s, 1}));
    };
    return 0.5 * (on_diagonal(u) + on_diagonal(v));
  }

  Layout layout_;
  double half_core_;  ///< the distance to the middle of a face of the core
  std::uint32_t planar_layers_;
};

/// The core's exterior faces, with nodes renumbered as indices into `nodes`.
struct Surface {
  std::vector<std::uint32_t> nodes;
  std::vector<FaceNodes> faces;
};

Surface surface_of(Mesh const& core) {
  Surface surface;
  std::vector<std::uint32_t> indices(core.nodes.size(), no_node);
  for (FaceId const id : exterior_faces(core)) {
    for (std::uint32_t& node : surface.faces.emplace_back(face_nodes(core, id))) {
      if (indices[node] == no_node) {
        indices[node] = static_cast<std::uint32_t>(surface.nodes.size());
        surface.nodes.push_back(node);
      }
      node = indices[node];
    }
  }
  return surface;
}

}  // namespace

Mesh make_sphere(std::uint32_t zones, double radius) {
  if (zones < 1 || zones > most_zones) {
    throw std::invalid_argument("the sphere has no zones, or more than a mesh can hold");
  }
  if (!std::isfinite(radius) || radius <= 0) {
    throw std::invalid_argument("the sphere's radius is not a positive number");
  }
  Layout const layout = choose_layout(zones);
  Mapping const mapping(layout);

  Mesh mesh = make_box({layout.width, layout.width, layout.width}, {1, 1, 1});
  for (std::uint32_t node = 0; node < mesh.nodes.size(); ++node) {
    mesh.nodes[node] = radius * mapping.place(mapping.lattice_point(node), 0);
  }

  Surface const surface = surface_of(mesh);
  mesh.nodes.reserve(mesh.nodes.size() + layout.layers * surface.nodes.size());
  mesh.zones.reserve(static_cast<std::size_t>(layout.zones()));
  std::vector<std::uint32_t> below = surface.nodes;
  for (std::uint32_t layer = 1; layer <= layout.layers; ++layer) {
    std::vector<std::uint32_t> above;
    for (std::uint32_t const node : surface.nodes) {
      above.push_back(static_cast<std::uint32_t>(mesh.nodes.size()));
      mesh.nodes.push_back(radius * mapping.place(mapping.lattice_point(node), layer));
    }
    for (auto const& [a, b, c, d] : surface.faces) {
      mesh.zones.push_back({.nodes = {below[a], below[b], below[c], below[d],  //
                                      above[a], above[b], above[c], above[d]}});
    }
    below = std::move(above);
  }
  connect(mesh);
  mesh.boundaries = {{"outer", exterior_faces(mesh)}};
  return mesh;
}

}  // namespace fluence::radiation
