#include "radiation/domain/domain.hpp"

#include <algorithm>
#include <tuple>

#include "radiation/domain/measures.hpp"
#include "radiation/domain/symmetry.hpp"
#include "radiation/mesh/topology.hpp"

namespace fluence::radiation {
namespace {

constexpr std::uint32_t absent = ~std::uint32_t{0};

class Builder {
 public:
  Builder(Domain& domain, Problem const& problem)
      : domain_(domain),
        problem_(problem),
        owners_(problem.share.owners),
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
    for (auto const& [key, border] : shared_) {
      count_item(domain_.neighbours, std::get<0>(key));
      add_border(border);
    }
    domain_.shared_count = domain_.borders.size();
    for (Border const& border : reflecting_) add_border(border);
    domain_.first_wall = domain_.borders.size();
    auto const albedo = [&](Border const& wall) { return problem_.boundaries[wall.kind].albedo; };
    std::ranges::stable_sort(walls_, {}, [&](Border const& wall) { return albedo(wall) == 0; });
    for (Border const& border : walls_) {
      if (albedo(border) > 0) domain_.albedos.push_back(albedo(border));
      add_border(border);
    }
    domain_.closed_count = domain_.first_wall + domain_.albedos.size();
  }

 private:
  struct Shared {
    /// The other rank, the two zones, the face and the node, which both ranks sort alike.
    std::tuple<int, std::uint32_t, std::uint32_t, FaceNodes, std::uint32_t> key;
    Border border;
  };

  void add_zone(std::uint32_t z) {
    Zone const& zone = problem_.mesh.zones[z];
    ZoneGeometry const geometry = ordered_geometry_of(problem_.mesh, zone);
    auto const number = static_cast<std::uint32_t>(domain_.zones.size());
    for (int c = 0; c < corner_count(zone.shape); ++c) {
      CornerGeometry const& corner = geometry.corners[c];
      domain_.corners.push_back({0, static_cast<std::uint32_t>(domain_.sides.size()), number});
      for (int k = 0; k < corner.degree; ++k) add_side(z, c, corner.sides[k]);
      for (int k = corner.degree; k < 3; ++k) {
        domain_.sides.push_back({{}, {}, 0, first_corner_[z] + c, first_corner_[z] + c});
        domain_.face_nodes.push_back(domain_.face_nodes.back());
      }
    }
    domain_.zones.push_back({0, first_corner_[z], problem_.zone_material[z]});
    measure_zone(problem_.mesh, geometry, number, domain_);
  }

  void add_side(std::uint32_t z, int c, CornerGeometry::Side const& from) {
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
    if (is_left_out(domain_, from) || is_on_axis(problem_.mesh, face_id(z, from.face))) return;
    std::uint32_t const other = problem_.mesh.zones[z].neighbours[from.face];
    if (other == no_zone) {
      border.kind = problem_.face_boundary[std::size_t{most_faces} * z + from.face];
      (problem_.boundaries[border.kind].reflects ? reflecting_ : walls_).push_back(border);
    } else if (first_corner_[other] == absent) {
      shared_.push_back({{owners_[other], min(z, other), max(z, other), around, node}, border});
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
  std::vector<std::uint32_t> first_corner_;  ///< of each zone of the mesh, if this rank owns it
  std::vector<Shared> shared_;
  std::vector<Border> reflecting_;
  std::vector<Border> walls_;
};

}  // namespace

Domain::Domain(Problem const& problem, parallel::World const& world)
    : invariant(invariant_axes(problem, world)) {
  Builder(*this, problem).build();
  measure_whole(problem, world, *this);
  vertices = find_vertices(problem.mesh, problem.share, view(InPlace{}), mesh_zones,
                           measure_ghosts(problem.mesh, *this));
}

std::vector<double> Domain::zone_volumes() const {
  std::vector<double> volumes(zone_count());
  for (std::uint32_t c = 0; c < corner_count(); ++c) volumes[corners[c].zone] += corners[c].volume;
  return volumes;
}

}  // namespace fluence::radiation
