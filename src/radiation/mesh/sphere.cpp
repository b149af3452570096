#include <algorithm>
#include <limits>
#include <numbers>
#include <stdexcept>
#include <unordered_map>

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

/// The steps along each axis to a node of the core.
Vec3 lattice_index(std::uint32_t node, std::uint32_t width) {
  std::uint32_t const row = node / (width + 1);
  std::uint32_t const layer = row / (width + 1);
  return {1.0 * (node % (width + 1)), 1.0 * (row % (width + 1)), 1.0 * layer};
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
    Vec3 const index = lattice_index(node, layout_.width);
    return {coordinate(index.x), coordinate(index.y), coordinate(index.z)};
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
  double coordinate(double index) const {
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

Surface surface_of(WholeMesh const& core, std::uint32_t width) {
  Surface surface;
  std::unordered_map<std::uint32_t, std::uint32_t> indices;
  for (std::uint32_t z = 0; z < core.counts().zones; ++z) {
    std::array const place{z % width, z / width % width, z / width / width};
    for (int face = 0; face < most_faces; ++face) {
      if (place[face / 2] != face % 2 * (width - 1)) continue;
      FaceNodes& nodes = surface.faces.emplace_back();
      for (std::size_t k = 0; k < nodes.size(); ++k) {
        auto const node = core.zone(z).nodes[face_corners(Shape::hexahedron, face).corners[k]];
        auto const [entry, is_new] = indices.try_emplace(node, surface.nodes.size());
        if (is_new) surface.nodes.push_back(node);
        nodes[k] = entry->second;
      }
    }
  }
  return surface;
}

/// The core's zones and nodes come first, then those of each layer.
class SphereMesh : public WholeMesh {
 public:
  SphereMesh(Layout layout, double radius)
      : layout_(layout),
        radius_(radius),
        mapping_(layout),
        core_(define_box({layout.width, layout.width, layout.width}, {1, 1, 1}, {1, 1, 1})),
        in_core_(core_->counts()),
        surface_(surface_of(*core_, layout.width)) {}

  MeshCounts counts() const override {
    auto const zones = static_cast<std::uint64_t>(layout_.zones());
    return {zones, in_core_.nodes + layout_.layers * surface_.nodes.size(), 8 * zones};
  }

  Zone zone(std::uint32_t number) const override {
    if (number < in_core_.zones) return core_->zone(number);
    auto const [below, face] = in_layers(number - in_core_.zones, surface_.faces.size());
    Zone zone;
    for (std::size_t k = 0; k < 4; ++k) {
      std::uint32_t const index = surface_.faces[face][k];
      std::uint32_t const above = in_core_.nodes + below * surface_.nodes.size() + index;
      zone.nodes[k] = below == 0 ? surface_.nodes[index] : above - surface_.nodes.size();
      zone.nodes[k + 4] = above;
    }
    return zone;
  }

  Vec3 node(std::uint32_t number) const override {
    if (number < in_core_.nodes) return radius_ * mapping_.place(mapping_.lattice_point(number), 0);
    auto const [below, index] = in_layers(number - in_core_.nodes, surface_.nodes.size());
    return radius_ * mapping_.place(mapping_.lattice_point(surface_.nodes[index]), below + 1);
  }

  /// On the core's lattice. The zones of a column all take its foot's, and so stay together.
  Vec3 site(std::uint32_t zone) const override {
    if (zone < in_core_.zones) return core_->site(zone) + Vec3{0.5, 0.5, 0.5};
    FaceNodes const& foot =
        surface_.faces[in_layers(zone - in_core_.zones, surface_.faces.size()).second];
    return 0.5 * (lattice_index(surface_.nodes[foot[0]], layout_.width) +
                  lattice_index(surface_.nodes[foot[2]], layout_.width));
  }

  void name_sets(Mesh& part, std::vector<std::uint32_t> const& /*zones*/) const override {
    part.boundaries = {{"outer", exterior_faces(part)}};
  }

 private:
  /// The layers below an item, and its place in its own.
  static std::pair<std::uint32_t, std::uint32_t> in_layers(std::uint32_t item,
                                                           std::uint32_t per_layer) {
    return {item / per_layer, item % per_layer};
  }

  Layout layout_;
  double radius_;
  Mapping mapping_;
  std::unique_ptr<WholeMesh> core_;
  MeshCounts in_core_;
  Surface surface_;
};

}  // namespace

std::unique_ptr<WholeMesh> define_sphere(std::uint32_t zones, double radius) {
  if (zones < 1 || zones > most_zones) {
    throw std::invalid_argument("the sphere has no zones, or more than a mesh can hold");
  }
  if (!std::isfinite(radius) || radius <= 0) {
    throw std::invalid_argument("the sphere's radius is not a positive number");
  }
  return std::make_unique<SphereMesh>(choose_layout(zones), radius);
}

}  // namespace fluence::radiation
