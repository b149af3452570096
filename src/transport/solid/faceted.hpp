#pragma once

#include <functional>
#include <optional>
#include <string>

#include "transport/solid/extrusion.hpp"
#include "transport/solid/solid.hpp"
#include "transport/solid/triangle.hpp"

/// Makes the solids that are given by lists of planes or corners. Each is of the cheapest kind
/// that will do.
namespace fluence::transport {

struct ZPlane {
  double z = 0;
  Radii radii;
};

/// The corners of a polygon, in either order. Those of a polycone or polyhedra are (r, z).
using Polygon = std::vector<Outline::Point>;

/// As in Geant4, a range of phi that is not positive is a full turn.
Solid make_polycone(std::vector<ZPlane> const& planes, AngleRange phi);
Solid make_generic_polycone(Polygon const& corners, AngleRange phi);

/// The radii are those of the middles of the sides.
Solid make_polyhedra(std::vector<ZPlane> const& planes, AngleRange phi, int sides);

/// The radii are those of the edges between the sides.
Solid make_generic_polyhedra(Polygon corners, AngleRange phi, int sides);

/// The sections go up along z, or down.
Solid make_extrusion(Polygon const& corners, std::vector<Extrusion::Section> sections);

/// The facets of each shell must all face out, or all face in; a cavity's face the other way.
/// `warn` is told of any repair that had to guess at the shape.
Solid make_tessellation(std::vector<Triangle> facets,
                        std::function<void(std::string const&)> const& warn = {});

Solid make_tetrahedron(Vec3 a, Vec3 b, Vec3 c, Vec3 d);

/// The solid within a closed surface, if that is convex and has few faces. The triangles may be
/// wound either way, and may overlap.
std::optional<Solid> make_if_convex(std::vector<Triangle> const& surface);

/// Refuses a length so large that powers of it would overflow.
inline void require_moderate(double length) {
  require(std::fabs(length) < 1e30, "it is too large");
}

}  // namespace fluence::transport
