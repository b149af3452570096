#include "radiation/domain/domain.hpp"

#include <algorithm>
#include <tuple>

#include "core/pages.hpp"
#include "core/threads.hpp"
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
    std::uint32_t corners = 0;
    std::uint32_t sides = 0;
    for (std::size_t z = 0; z < owners_.size(); ++z) {
      if (!problem.share.owns(z)) continue;
      first_corner_[z] = corners;
      first_side_.push_back(sides);
      domain.mesh_zones.push_back(z);
      domain.zones.push_back({0, corners, problem.zone_material[z]});
      Shape const shape = problem.mesh.zones[z].shape;
      corners += corner_count(shape);
      sides += 3 * corner_count(shape) + (shape == Shape::pyramid ? 1 : 0);
    }
    domain.zones.push_back({.first_corner = corners});
    domain.corners = large_vector<Corner>(corners + 1);
    domain.corners.back().first_side = sides;
    domain.sides = large_vector<Side>(sides);
    domain.face_nodes.resize(sides);
  }

  void build() {
    auto [shared, reflecting, walls] = fill_zones();
    std::sort(shared.begin(), shared.end(),
              [](Shared const& a, Shared const& b) { return a.key < b.key; });
    for (auto const& [key, border] : shared) {
      count_item(domain_.neighbours, std::get<0>(key));
      add_border(border);
    }
    domain_.shared_count = domain_.borders.size();
    for (Border const& border : reflecting) add_border(border);
    domain_.first_wall = domain_.borders.size();
    auto const albedo = [&](Border const& wall) { return problem_.boundaries[wall.kind].albedo; };
    std::ranges::stable_sort(walls, {}, [&](Border const& wall) { return albedo(wall) == 0; });
    for (Border const& border : walls) {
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

  /// Those of some zones, in order.
  struct Borders {
    std::vector<Shared> shared;
    std::vector<Border> reflecting;
    std::vector<Border> walls;
  };

  Borders fill_zones() {
    constexpr std::size_t run = 4096;  // of zones, for a thread
    std::size_t const zones = domain_.zone_count();
    std::vector<Borders> runs((zones + run - 1) / run);
    on_host_threads(runs.size(), [&](std::size_t r) {
      for (std::size_t z = r * run; z < min((r + 1) * run, zones); ++z) fill_zone(z, runs[r]);
    });
    Borders all;
    for (Borders const& some : runs) {
      all.shared.insert(all.shared.end(), some.shared.begin(), some.shared.end());
      all.reflecting.insert(all.reflecting.end(), some.reflecting.begin(), some.reflecting.end());
      all.walls.insert(all.walls.end(), some.walls.begin(), some.walls.end());
    }
    return all;
  }

  void fill_zone(std::uint32_t number, Borders& borders) {
    std::uint32_t const z = domain_.mesh_zones[number];
    Zone const& zone = problem_.mesh.zones[z];
    ZoneGeometry const geometry = ordered_geometry_of(problem_.mesh, zone);
    std::uint32_t s = first_side_[number];
    for (int c = 0; c < corner_count(zone.shape); ++c) {
      CornerGeometry const& corner = geometry.corners[c];
      domain_.corners[first_corner_[z] + c] = {0, s, number};
      for (int k = 0; k < corner.degree; ++k) fill_side(z, c, s++, corner.sides[k], borders);
      for (int k = corner.degree; k < 3; ++k, ++s) {
        domain_.sides[s] = {{}, {}, 0, first_corner_[z] + c, first_corner_[z] + c};
        domain_.face_nodes[s] = domain_.face_nodes[s - 1];
      }
    }
    measure_zone(problem_.mesh, geometry, number, domain_);
  }

  void fill_side(std::uint32_t z, int c, std::uint32_t s, CornerGeometry::Side const& from,
                 Borders& borders) {
    Border border{first_corner_[z] + c, s};
    Side& side = domain_.sides[s];
    side.across = border.corner;
    side.mate = first_corner_[z] + from.mate;
    std::uint32_t const node = problem_.mesh.zones[z].nodes[c];
    FaceNodes around = face_nodes(problem_.mesh, face_id(z, from.face));
    std::sort(around.begin(), around.end());
    std::uint32_t const lower = std::find(around.begin(), around.end(), node) - around.begin();
    domain_.face_nodes[s] = {static_cast<std::uint8_t>(FaceNode::per_face * from.face + lower)};
    if (is_left_out(domain_, from) || is_on_axis(problem_.mesh, face_id(z, from.face))) return;
    std::uint32_t const other = problem_.mesh.zones[z].neighbours[from.face];
    if (other == no_zone) {
      border.kind = problem_.face_boundary[std::size_t{most_faces} * z + from.face];
      (problem_.boundaries[border.kind].reflects ? borders.reflecting : borders.walls)
          .push_back(border);
    } else if (first_corner_[other] == absent) {
      borders.shared.push_back(
          {{owners_[other], min(z, other), max(z, other), around, node}, border});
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
  std::vector<std::uint32_t> first_side_;    ///< of each zone of the domain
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
