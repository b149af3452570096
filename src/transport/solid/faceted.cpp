#include "transport/solid/faceted.hpp"

#include <algorithm>

#include "transport/solid/boolean.hpp"
#include "transport/solid/convex.hpp"
#include "transport/solid/packer.hpp"
#include "transport/solid/polycone.hpp"
#include "transport/solid/simple.hpp"

namespace fluence::transport {
namespace {

template <class Shape>
void attach_outline(Packer<Shape>& shape, std::vector<Outline::Edge> const& edges) {
  std::vector<Extent> boxes;
  for (auto const& [from, to] : edges) {
    Extent box = Extent::none();
    box.include(Vec3{from.x, from.y, 0});
    box.include(Vec3{to.x, to.y, 0});
    boxes.push_back(box.padded());
  }
  shape.template attach<Outline::Edge>(&Outline::edges, edges);
  shape.template attach<BvhNode>(&Outline::nodes, build_bvh(boxes));
}

Extent extent_around(std::vector<Outline::Edge> const& edges) {
  Extent extent = Extent::none();
  for (Outline::Edge const& edge : edges) extent.include(Vec3{edge.from.x, edge.from.y, 0});
  return extent;
}

/// An outline in (r, z), and the box around it.
struct Profile {
  std::vector<Outline::Edge> edges;
  Extent box;

  explicit Profile(Polygon const& corners) {
    for (Outline::Point const& corner : corners) {
      require(corner.x >= 0, "its radii must not be negative");
      require_moderate(std::hypot(corner.x, corner.y));
    }
    edges = edges_around(corners);
    box = extent_around(edges);
    std::erase_if(edges, [](Outline::Edge const& edge) { return edge.from.x + edge.to.x == 0; });
  }
};

Polygon corners_through(std::vector<ZPlane> const& planes) {
  require(planes.size() >= 2, "it needs at least two z planes");
  Polygon corners(2 * planes.size());
  for (std::size_t i = 0; i < planes.size(); ++i) {
    auto const& [z, radii] = planes[i];
    require(radii.inner <= radii.outer, "no inner radius may be greater than its outer radius");
    corners[i] = {radii.outer, z};
    corners[corners.size() - 1 - i] = {radii.inner, z};
  }
  return corners;
}

AngleRange at_most_a_turn(AngleRange phi) {
  bool const full = phi.width <= 0 || make_wedge(phi).kind == Wedge::Kind::full_turn;
  return {std::fmod(phi.start, 2 * pi), full ? 2 * pi : phi.width};
}

/// The azimuths of the sides of a polyhedra.
struct Sectors {
  AngleRange phi;
  int count = 0;

  Sectors(AngleRange range, int sides) : phi(at_most_a_turn(range)), count(sides) {
    require(sides >= 1 && sides <= 10000, "its number of sides must be from 1 to 10000");
    require(step() < pi - 1e-9, "each of its sides must span less than 180 degrees");
  }

  double step() const { return phi.width / count; }

  /// The direction some number of sides from the start.
  Outline::Point direction(double sides) const {
    return {std::cos(phi.start + sides * step()), std::sin(phi.start + sides * step())};
  }

  /// Where a point of the outline lies on the edge after some number of sides.
  Vec3 vertex(Outline::Point point, int sides) const {
    double const radius = point.x / std::cos(step() / 2);
    return {radius * direction(sides).x, radius * direction(sides).y, point.y};
  }
};

/// The solid that an outline sweeps out in some straight steps, if it is convex and has few faces.
/// `place(corner, step)` gives its vertices. A ring has no ends.
template <class Place>
std::optional<Solid> sweep_if_convex(std::vector<Outline::Edge> const& edges, std::size_t steps,
                                     bool ring, Place const& place) {
  if (edges.size() * steps > Convex::most_triangles) return std::nullopt;
  std::vector<Triangle> surface;
  for (auto const& [from, to] : edges) {
    for (std::size_t i = 0; i < steps; ++i) {
      surface.push_back({place(from, i), place(to, i), place(to, i + 1)});
      surface.push_back({place(from, i), place(to, i + 1), place(from, i + 1)});
    }
    if (ring) continue;
    for (std::size_t const end : {std::size_t{0}, steps}) {
      surface.push_back({place(edges[0].from, end), place(from, end), place(to, end)});
    }
  }
  return make_if_convex(surface);
}

Solid make_sided(Profile const& profile, Sectors const& sectors) {
  auto const vertex = [&](Outline::Point corner, int side) { return sectors.vertex(corner, side); };
  bool const ring = sectors.phi.width == 2 * pi;
  if (auto const convex = sweep_if_convex(profile.edges, sectors.count, ring, vertex))
    return *convex;

  std::vector<Outline::Point> normals(sectors.count);
  for (int side = 0; side < sectors.count; ++side) normals[side] = sectors.direction(side + 0.5);
  Extent extent = Extent::none();
  for (int side = 0; side <= sectors.count; ++side) {
    extent.include(sectors.vertex({profile.box.low.x, profile.box.low.y}, side));
    extent.include(sectors.vertex({profile.box.high.x, profile.box.high.y}, side));
  }
  double const widest_between_normals = sectors.step() + (2 * pi - sectors.phi.width);
  Packer<Polycone> polyhedra;
  polyhedra->wedge = make_wedge(sectors.phi);
  polyhedra->roundness = max(std::cos(widest_between_normals / 2), 0.0);
  polyhedra.attach(&Polycone::sides, normals);
  attach_outline(polyhedra, profile.edges);
  return std::move(polyhedra).finish(extent);
}

Vec3 vertex_in(Extrusion::Section const& section, Outline::Point corner) {
  return {section.offset.x + section.scale * corner.x, section.offset.y + section.scale * corner.y,
          section.z};
}

Extrusion::Layer layer_between(Extrusion::Section const& low, Extrusion::Section const& high,
                               std::vector<Outline::Edge> const& edges) {
  double const rise = high.z - low.z;
  double longest = rise;
  for (Outline::Edge const& edge : edges) {
    longest = max(longest, norm(vertex_in(high, edge.from) - vertex_in(low, edge.from)));
  }
  return {low,
          high.z,
          {(high.offset.x - low.offset.x) / rise, (high.offset.y - low.offset.y) / rise},
          (high.scale - low.scale) / rise,
          rise / longest};
}

/// Checks the sections of an extrusion, and returns them going up.
std::vector<Extrusion::Section> ascending(std::vector<Extrusion::Section> sections) {
  require(sections.size() >= 2, "it needs at least two sections");
  if (sections.front().z > sections.back().z) std::reverse(sections.begin(), sections.end());
  double below = -infinity;
  double const largest = std::ranges::max(sections, {}, &Extrusion::Section::scale).scale;
  for (Extrusion::Section& section : sections) {
    if (section.scale == 0) section.scale = 1e-9 * largest;  // an apex
    require(section.scale > 1e-30, "its scaling factors must be positive");
    require(section.z == below || section.z - below > 1e-30,
            "its sections must be in order along z");
    require_moderate(norm(vertex_in(section, {})) + section.scale);
    below = section.z;
  }
  return sections;
}

/// The sections go up, and are apart.
Solid extrude(std::vector<Outline::Edge> const& edges,
              std::vector<Extrusion::Section> const& sections) {
  auto const vertex = [&](Outline::Point corner, std::size_t i) {
    return vertex_in(sections[i], corner);
  };
  if (auto const convex = sweep_if_convex(edges, sections.size() - 1, false, vertex))
    return *convex;

  Extent const base = extent_around(edges);
  Extent extent = Extent::none();
  for (Extrusion::Section const& section : sections) {
    extent.include(vertex_in(section, {base.low.x, base.low.y}));
    extent.include(vertex_in(section, {base.high.x, base.high.y}));
  }
  Packer<Extrusion> extrusion;
  std::vector<Extrusion::Layer> layers;
  for (std::size_t i = 1; i < sections.size(); ++i) {
    layers.push_back(layer_between(sections[i - 1], sections[i], edges));
    extrusion->least_cosine = min(extrusion->least_cosine, layers.back().cosine);
  }
  extrusion.attach(&Extrusion::layers, layers);
  attach_outline(extrusion, edges);
  return std::move(extrusion).finish(extent);
}

}  // namespace

Solid make_polycone(std::vector<ZPlane> const& planes, AngleRange phi) {
  Solid general = make_generic_polycone(corners_through(planes), phi);  // which checks the planes
  if (planes.size() > 2 || planes[0].z != -planes[1].z) return general;
  std::size_t const top = planes[0].z > 0 ? 0 : 1;
  return make_cone(planes[top].z, planes[1 - top].radii, planes[top].radii, at_most_a_turn(phi));
}

Solid make_generic_polycone(Polygon const& corners, AngleRange phi) {
  Profile const profile(corners);
  auto const& [low, high] = profile.box;
  phi = at_most_a_turn(phi);
  Packer<Polycone> polycone;
  polycone->wedge = make_wedge(phi);
  attach_outline(polycone, profile.edges);
  return std::move(polycone).finish(sector_extent({low.x, high.x}, phi, low.y, high.y));
}

Solid make_polyhedra(std::vector<ZPlane> const& planes, AngleRange phi, int sides) {
  return make_sided(Profile(corners_through(planes)), Sectors(phi, sides));
}

Solid make_generic_polyhedra(Polygon corners, AngleRange phi, int sides) {
  Sectors const sectors(phi, sides);
  for (Outline::Point& corner : corners) corner.x *= std::cos(sectors.step() / 2);
  return make_sided(Profile(corners), sectors);
}

Solid make_extrusion(Polygon const& corners, std::vector<Extrusion::Section> sections) {
  require(corners.size() * sections.size() <= 100'000'000,
          "its corners times its sections are over 100 million");
  sections = ascending(std::move(sections));
  for (Outline::Point const& corner : corners) require_moderate(std::hypot(corner.x, corner.y));
  std::vector const edges = edges_around(corners);

  // As in ROOT, two sections at one height make a step. Each part between steps stores the outline.
  std::vector<Operand> parts;
  for (auto first = sections.begin(), next = first + 1;; ++next) {
    if (next != sections.end() && next->z != (next - 1)->z) continue;
    require(parts.size() * edges.size() <= 1'000'000,
            "its corners times its steps are over a million");
    if (next - first > 1) parts.push_back({extrude(edges, {first, next})});
    if (next == sections.end()) break;
    first = next;
  }
  require(!parts.empty(), "its sections must be apart");
  return parts.size() == 1 ? parts[0].solid : make_union(std::move(parts));
}

}  // namespace fluence::transport
