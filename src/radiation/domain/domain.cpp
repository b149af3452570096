#include "radiation/domain/domain.hpp"

#include <algorithm>
#include <tuple>

#include "radiation/domain/reduced_zones.hpp"
#include "radiation/domain/symmetry.hpp"
#include "radiation/mesh/topology.hpp"

namespace fluence::radiation {
namespace {

constexpr std::uint32_t absent = ~std::uint32_t{0};

class Builder {
 public:
  Builder(Domain& domain, Problem const& problem, std::vector<Vec3> invariant)
      : domain_(domain),
        problem_(problem),
        owners_(problem.share.owners),
        invariant_(std::move(invariant)),
        first_corner_(owners_.size(), absent) {
    std::size_t corners = 0;
    for (std::size_t z = 0; z < owners_.size(); ++z) {
      if (!problem.share.owns(z)) continue;
      first_corner_[z] = corners;
      corners += corner_count(problem.mesh.zones[z].shape);
      domain.mesh_zones.push_back(z);
    }
    std::size_t const zones = domain.mesh_zones.size();
    domain.zones.reserve(zones + 1);
    domain.corners.reserve(corners + 1);
    domain.sides.reserve(3 * corners + zones);
  }

  void build() {
    for (std::uint32_t const z : domain_.mesh_zones) add_zone(z);
    domain_.zones.push_back({.first_corner = static_cast<std::uint32_t>(domain_.corners.size())});
    domain_.corners.push_back({.first_side = static_cast<std::uint32_t>(domain_.sides.size())});

    std::sort(shared_.begin(), shared_.end(),
              [](Shared const& a, Shared const& b) { return a.key < b.key; });
    std::vector<GhostCorner> ghosts;
    for (auto const& [key, border, ghost] : shared_) {
      ghosts.push_back(ghost);
      count_item(domain_.neighbours, std::get<0>(key));
      add_border(border);
    }
    domain_.shared_count = domain_.borders.size();
    for (Border const& border : reflecting_) add_border(border);
    domain_.first_wall = domain_.borders.size();
    domain_.mirrors = mirror_tables_.build(problem_);
    auto const albedo = [&](Border const& wall) { return problem_.boundaries[wall.kind].albedo; };
    std::ranges::stable_sort(walls_, {}, [&](Border const& wall) { return albedo(wall) == 0; });
    for (Border const& border : walls_) {
      if (albedo(border) > 0) domain_.albedos.push_back(albedo(border));
      add_border(border);
      domain_.half_range_ratios.push_back(
          half_range_ratio(problem_.quadrature, unit(domain_.sides[border.side].outer)));
    }
    domain_.closed_count = domain_.first_wall + domain_.albedos.size();
    if (problem_.mesh.geometry != Geometry::xyz) {
      domain_.reduced_zones = find_reduced_zones(problem_.mesh, domain_, invariant_);
    }
    domain_.vertices = find_vertices(problem_.mesh, problem_.share, domain_.view(InPlace{}),
                                     domain_.mesh_zones, ghosts);
  }

 private:
  struct Shared {
    /// The other rank, the two zones, the face and the node, which both ranks sort alike.
    std::tuple<int, std::uint32_t, std::uint32_t, FaceNodes, std::uint32_t> key;
    Border border;
    GhostCorner ghost;
  };

  bool is_left_out(CornerGeometry::Side const& side) const {
    return std::any_of(invariant_.begin(), invariant_.end(),
                       [&](Vec3 axis) { return faces_along(side, axis); });
  }

  GhostCorner ghost_corner(Zone const& zone, std::uint32_t node) const {
    std::size_t const c =
        std::find(zone.nodes.begin(), zone.nodes.end(), node) - zone.nodes.begin();
    CornerGeometry const corner = geometry_of(problem_.mesh, zone).corners[c];
    GhostCorner ghost{corner.volume};
    for (int k = 0; k < corner.degree; ++k) {
      Vec3 const area = corner.sides[k].outer;
      if (!is_left_out(corner.sides[k]))
        ghost.largest_face = max(ghost.largest_face, dot(area, area));
    }
    return ghost;
  }

  void add_zone(std::uint32_t z) {
    Zone const& zone = problem_.mesh.zones[z];
    ZoneGeometry const geometry = geometry_of(problem_.mesh, zone);
    double surface = 0;
    for (int c = 0; c < corner_count(zone.shape); ++c) {
      CornerGeometry corner = geometry.corners[c];
      if (zone.shape == Shape::hexahedron) {
        for (int k = 0; k < 3; ++k) {
          CornerGeometry::Side const& side = geometry.corners[c].sides[k];
          corner.sides[side.face / 2] = side;
        }
      }
      domain_.corners.push_back({corner.volume, static_cast<std::uint32_t>(domain_.sides.size()),
                                 static_cast<std::uint32_t>(domain_.zones.size())});
      for (int k = 0; k < corner.degree; ++k) {
        add_side(z, c, corner.sides[k], corner.volume);
        surface += domain_.sides.back().area();
      }
      for (int k = corner.degree; k < 3; ++k) {
        domain_.sides.push_back({{}, {}, 0, first_corner_[z] + c, first_corner_[z] + c});
        domain_.face_nodes.push_back(domain_.face_nodes.back());
      }
    }
    domain_.zones.push_back({surface > 0 ? geometry.volume / surface : std::cbrt(geometry.volume),
                             first_corner_[z], problem_.zone_material[z]});
  }

  void add_side(std::uint32_t z, int c, CornerGeometry::Side const& from, double volume) {
    Border border{first_corner_[z] + c, static_cast<std::uint32_t>(domain_.sides.size())};
    Side& side = domain_.sides.emplace_back();
    side.across = border.corner;
    side.mate = first_corner_[z] + from.mate;
    std::uint32_t const node = problem_.mesh.zones[z].nodes[c];
    FaceNodes around = face_nodes(problem_.mesh, face_id(z, from.face));
    std::sort(around.begin(), around.end());
    std::uint32_t const lower = std::find(around.begin(), around.end(), node) - around.begin();
    domain_.face_nodes.push_back(
        {static_cast<std::uint8_t>(FaceNode::per_face * from.face + lower)});
    if (is_left_out(from)) return;
    side.outer = from.outer;
    side.inner = from.inner;
    Vec3 const edge =
        problem_.mesh.nodes[problem_.mesh.zones[z].nodes[from.mate]] - problem_.mesh.nodes[node];
    // The weight is from -1/4 to -1/2 in an even zone. The bound is for a corner that is nearly
    // flat.
    side.gradient_weight = volume / min(dot(from.outer, edge), -volume);

    if (is_on_axis(problem_.mesh, face_id(z, from.face))) return;
    std::uint32_t const other = problem_.mesh.zones[z].neighbours[from.face];
    if (other == no_zone) {
      border.kind = problem_.face_boundary[std::size_t{most_faces} * z + from.face];
      bool const reflects = problem_.boundaries[border.kind].reflects;
      if (reflects) border.kind = mirror_tables_.find(unit(from.outer));
      (reflects ? reflecting_ : walls_).push_back(border);
    } else if (first_corner_[other] == absent) {
      shared_.push_back({{owners_[other], min(z, other), max(z, other), around, node},
                         border,
                         ghost_corner(problem_.mesh.zones[other], node)});
    } else {
      auto const& nodes = problem_.mesh.zones[other].nodes;
      side.across =
          first_corner_[other] + (std::find(nodes.begin(), nodes.end(), node) - nodes.begin());
    }
  }

  void add_border(Border const& border) {
    domain_.sides[border.side].across = domain_.corner_count() + domain_.borders.size();
    domain_.borders.push_back(border);
  }

  Domain& domain_;
  Problem const& problem_;
  std::vector<int> const& owners_;
  std::vector<Vec3> invariant_;
  std::vector<std::uint32_t> first_corner_;  ///< of each zone of the mesh, if this rank owns it
  std::vector<Shared> shared_;
  std::vector<Border> reflecting_;
  std::vector<Border> walls_;
  MirrorTables mirror_tables_;
};

}  // namespace

Domain::Domain(Problem const& problem, parallel::World const& world) {
  Builder(*this, problem, invariant_axes(problem, world)).build();
  std::array<double, 2> sums{};
  for (Corner const& corner : corners) sums[0] += corner.volume;
  for (std::size_t i = first_wall; i < borders.size(); ++i) {
    sums[1] += (1 - problem.boundaries[borders[i].kind].albedo) * sides[borders[i].side].area();
  }
  world.sum(sums);
  escape_depth = sums[1] > 0 ? 2 * sums[0] / sums[1] : infinity;
}

std::vector<double> Domain::zone_volumes() const {
  std::vector<double> volumes(zone_count());
  for (std::uint32_t c = 0; c < corner_count(); ++c) volumes[corners[c].zone] += corners[c].volume;
  return volumes;
}

}  // namespace fluence::radiation
