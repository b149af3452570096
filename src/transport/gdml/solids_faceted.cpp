#include <array>

#include "core/text.hpp"
#include "core/units.hpp"
#include "transport/gdml/solid_reader.hpp"
#include "transport/solid/faceted.hpp"

namespace fluence::transport::gdml {
namespace {

/// The lengths of a solid's children are in the solid's unit.
struct ChildLengths {
  Parameters const& solid;
  double unit = solid.defines.length_unit(solid.node);

  double operator()(Node const& child, char const* name) const {
    return solid.defines.number(child, name) * unit;
  }
  double or_zero(Node const& child, char const* name) const {
    return child.find(name) ? (*this)(child, name) : 0;
  }
};

std::vector<ZPlane> read_z_planes(Parameters const& p) {
  ChildLengths const length{p};
  std::vector<ZPlane> planes;
  for (Node const& plane : p.node.children({"zplane"})) {
    plane.allow_attributes({"z", "rmin", "rmax"});
    planes.push_back({length(plane, "z"), {length.or_zero(plane, "rmin"), length(plane, "rmax")}});
  }
  return planes;
}

Polygon read_rz_points(Parameters const& p) {
  ChildLengths const length{p};
  Polygon corners;
  for (Node const& point : p.node.children({"rzpoint"})) {
    point.allow_attributes({"r", "z"});
    corners.push_back({length(point, "r"), length(point, "z")});
  }
  return corners;
}

Solid read_polycone(Parameters const& p) { return make_polycone(read_z_planes(p), p.phi_range()); }

Solid read_generic_polycone(Parameters const& p) {
  return make_generic_polycone(read_rz_points(p), p.phi_range());
}

Solid read_polyhedra(Parameters const& p) {
  return make_polyhedra(read_z_planes(p), p.phi_range(), p.defines.integer(p.node, "numsides"));
}

Solid read_generic_polyhedra(Parameters const& p) {
  return make_generic_polyhedra(read_rz_points(p), p.phi_range(),
                                p.defines.integer(p.node, "numsides"));
}

/// As in Geant4, sections are in the order of the file, whatever their zOrder.
Solid read_xtru(Parameters const& p) {
  ChildLengths const length{p};
  Polygon corners;
  std::vector<Extrusion::Section> sections;
  for (Node const& child : p.node.children({"twoDimVertex", "section"})) {
    if (child.tag() == "twoDimVertex") {
      child.allow_attributes({"x", "y"});
      corners.push_back({length(child, "x"), length(child, "y")});
      continue;
    }
    child.allow_attributes({"zOrder", "zPosition", "xOffset", "yOffset", "scalingFactor"});
    sections.push_back(
        {length(child, "zPosition"),
         {length.or_zero(child, "xOffset"), length.or_zero(child, "yOffset")},
         child.find("scalingFactor") ? p.defines.number(child, "scalingFactor") : 1});
  }
  return make_extrusion(corners, sections);
}

/// The vertices of a tet or a facet. Geant4 multiplies them by the `lunit` of that element, on top
/// of their own units, and takes no notice of the `lunit` of a <tessellated>.
std::array<Vec3, 4> read_vertices(Defines const& defines, Node const& node) {
  std::array const attributes{"vertex1", "vertex2", "vertex3", "vertex4"};
  double const factor = defines.length_unit(node) / units::mm;
  std::array<Vec3, 4> vertices;
  for (std::size_t i = 0; i < (node.tag() == "triangular" ? 3 : 4); ++i) {
    vertices[i] = factor * defines.named_position(node, attributes[i]);
  }
  return vertices;
}

Solid read_tet(Parameters const& p) {
  auto const [a, b, c, d] = read_vertices(p.defines, p.node);
  return make_tetrahedron(a, b, c, d);
}

void add_facet(Defines const& defines, Node const& facet, std::vector<Triangle>& triangles) {
  std::string_view const type = facet.find("type").value_or("ABSOLUTE");
  bool const is_relative = same_word(type, "RELATIVE");
  if (is_relative ? type != "RELATIVE" : !same_word(type, "ABSOLUTE")) {
    facet.warn(is_relative ? "it is read as relative, unlike in Geant4"
                           : "its type is not known, so it is absolute, as in Geant4",
               "use ABSOLUTE or RELATIVE");
  }
  auto [a, b, c, d] = read_vertices(defines, facet);
  if (is_relative) {
    for (Vec3* const vertex : {&b, &c, &d}) *vertex = a + *vertex;
  }
  if (facet.tag() == "triangular") {
    triangles.push_back({a, b, c});
  } else if (dot(Triangle{a, b, c}.area(), Triangle{a, c, d}.area()) >= 0) {
    triangles.insert(triangles.end(), {{a, b, c}, {a, c, d}});
  } else {  // the other diagonal is the one inside
    triangles.insert(triangles.end(), {{a, b, d}, {b, c, d}});
  }
}

Solid read_tessellated(Parameters const& p) {
  Words const attributes{"vertex1", "vertex2", "vertex3", "vertex4", "type", "lunit", "aunit"};
  std::vector<Triangle> triangles;
  for (Node const& facet : p.node.children({"triangular", "quadrangular"})) {
    facet.allow_attributes(attributes);
    add_facet(p.defines, facet, triangles);
  }
  return make_tessellation(std::move(triangles), [&](std::string const& repairs) {
    p.node.warn(repairs, "check its shape with 'fluence slice', or repair the mesh");
  });
}

}  // namespace

SolidReaders faceted_readers() {
  return {{"polycone", {read_polycone, {"startphi", "deltaphi"}}},
          {"genericPolycone", {read_generic_polycone, {"startphi", "deltaphi"}}},
          {"polyhedra", {read_polyhedra, {"startphi", "deltaphi", "numsides"}}},
          {"genericPolyhedra", {read_generic_polyhedra, {"startphi", "deltaphi", "numsides"}}},
          {"xtru", {read_xtru, {}}},
          {"tet", {read_tet, {"vertex1", "vertex2", "vertex3", "vertex4"}}},
          {"tessellated", {read_tessellated, {}}}};
}

}  // namespace fluence::transport::gdml
