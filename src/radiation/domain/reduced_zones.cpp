#include "radiation/domain/reduced_zones.hpp"

#include "radiation/mesh/corners.hpp"

namespace fluence::radiation {
namespace {

/// Of the value at each corner.
using Weights = std::array<Vec3, ReducedZone::most_corners>;

/// The gradient at each corner, from the rises along its edges. It is exact for a linear function.
/// A corner whose edges span less area than the others' makes up the difference with the zone's
/// mean gradient, so it may be flat or reflex.
std::array<Weights, ReducedZone::most_corners> corner_gradients(Weights const& nodes, int corners) {
  std::array<Weights, ReducedZone::most_corners> gradients{};
  if (corners == 2) {
    Vec3 const slope{1 / (nodes[1].x - nodes[0].x), 0, 0};
    gradients[0] = gradients[1] = {-slope, slope};
    return gradients;
  }
  std::array<double, ReducedZone::most_corners> areas{};
  double mean_area = 0;
  Weights mean{};
  for (int c = 0; c < corners; ++c) {
    int const next = (c + 1) % corners;
    int const previous = (c + corners - 1) % corners;
    Weights& row = gradients[c];
    row[next] = cross(nodes[previous] - nodes[c], {0, 0, 1});
    row[previous] = cross(nodes[c] - nodes[next], {0, 0, 1});
    row[c] = -(row[next] + row[previous]);
    areas[c] = dot(row[next], nodes[next] - nodes[c]);
    mean_area += areas[c] / corners;
    for (int j = 0; j < corners; ++j) mean[j] = mean[j] + (1.0 / corners) * row[j];
  }
  for (int c = 0; c < corners; ++c) {
    for (int j = 0; j < corners; ++j) {
      gradients[c][j] = (1 / mean_area) * (gradients[c][j] + (1 - areas[c] / mean_area) * mean[j]);
    }
  }
  return gradients;
}

/// Makes the corners' gradients obey the divergence theorem together, so that the sweep conserves
/// energy. That changes nothing for a linear function, nor in a rectangle, a triangle or a shell.
void conserve(ZoneGeometry const& geometry, int corners,
              std::array<Weights, ReducedZone::most_corners>& gradients) {
  for (int j = 0; j < corners; ++j) {
    CornerGeometry const& corner = geometry.corners[j];
    Vec3 missing{-corner.net_radial_area, 0, 0};
    for (int k = 0; k < corner.degree; ++k) missing = missing + corner.sides[k].outer;
    for (int c = 0; c < corners; ++c)
      missing = missing - geometry.corners[c].volume * gradients[c][j];
    for (int c = 0; c < corners; ++c)
      gradients[c][j] = gradients[c][j] + (1 / geometry.volume) * missing;
  }
}

/// Near an axis, what the angular derivative acts on is in proportion to the radius. Lumping it
/// would leave an error of first order there, so its matrix is made exact for that function.
void unlump_radially(Weights const& nodes, int corners, ReducedZone& zone) {
  double const turns = corners == 2 ? 2 : 1;  // a shell's area grows as the square of its radius
  double size = 0;
  for (int c = 0; c < corners; ++c) {
    zone.unlumping[c] = turns * zone.volume[c] - zone.net_radial_area[c] * nodes[c].x;
    size -= zone.unlumping[c] * (nodes[c].x - nodes[0].x);
  }
  for (double& part : zone.unlumping) part = size > 0 ? part / std::sqrt(size) : 0;
}

}  // namespace

std::vector<ReducedZone> find_reduced_zones(Mesh const& mesh, Domain const& domain,
                                            std::vector<Vec3> const& invariant) {
  auto const varying = [&](Vec3 vector) {
    for (Vec3 const axis : invariant) vector = vector - dot(vector, axis) * axis;
    return vector;
  };
  std::vector<ReducedZone> all(domain.zone_count());
  for (std::uint32_t z = 0; z < all.size(); ++z) {
    Zone const& zone = mesh.zones[domain.mesh_zones[z]];
    int const corners = corner_count(zone.shape);
    Weights nodes;
    for (int c = 0; c < corners; ++c) nodes[c] = mesh.nodes[zone.nodes[c]];
    ZoneGeometry const geometry = geometry_of(mesh, zone);
    std::array gradients = corner_gradients(nodes, corners);
    conserve(geometry, corners, gradients);

    ReducedZone& reduced = all[z];
    reduced.inverse_volume = 1 / geometry.volume;
    for (int c = 0; c < corners; ++c) {
      CornerGeometry const& corner = geometry.corners[c];
      reduced.volume[c] = corner.volume;
      reduced.net_radial_area[c] = corner.net_radial_area;
      reduced.longest_edge =
          max(reduced.longest_edge, norm(varying(nodes[(c + 1) % corners] - nodes[c])));
      for (int k = 0; k + 1 < corners; ++k) {
        Vec3 const weight = corner.volume * varying(gradients[c][(c + 1 + k) % corners]);
        reduced.gradient[c][k] = {weight.x, weight.y};
      }
      std::uint32_t const first = domain.corners[domain.zones[z].first_corner + c].first_side;
      for (int k = 0; k < corner.degree; ++k) {
        Vec3 const outer = domain.sides[first + k].outer;
        reduced.outer[c][k] = {outer.x, outer.y};
        reduced.across[c][k] = domain.sides[first + k].across;
        reduced.at_second_node |= domain.face_nodes[first + k].node() << (c * corner.degree + k);
      }
    }
    if (is_curvilinear(mesh.geometry)) unlump_radially(nodes, corners, reduced);
  }
  return all;
}

}  // namespace fluence::radiation
