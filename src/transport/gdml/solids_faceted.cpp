#include "transport/gdml/solid_reader.hpp"
#include "transport/solid/faceted.hpp"

namespace fluence::transport::gdml {
namespace {

/// The size in mm of an element's `lunit`.
double length_unit_of(Node const& node) {
  std::string const name(node.find("lunit").value_or(default_unit(Dimension::length)));
  std::optional const unit = find_unit(name);
  if (!unit || unit->dimension != Dimension::length) {
    node.refuse("lunit=\"" + name + "\" is not a unit of length", "use one such as 'mm'");
  }
  return unit->size;
}

/// The lengths of a solid's children are in the solid's unit.
struct ChildLengths {
  Parameters const& solid;
  double unit = length_unit_of(solid.node);

  double operator()(Node const& child, char const* name) const {
    return to_fluence(solid.defines.number(child, name) * unit, Dimension::length);
  }
  double or_zero(Node const& child, char const* name) const {
    return child.find(name) ? (*this)(child, name) : 0;
  }
};

std::vector<ZPlane> read_z_planes(Parameters const& p) {
  p.node.allow_children({"zplane"});
  ChildLengths const length{p};
  std::vector<ZPlane> planes;
  for (Node const& plane : p.node.children()) {
    plane.allow_attributes({"z", "rmin", "rmax"});
    planes.push_back({length(plane, "z"), {length.or_zero(plane, "rmin"), length(plane, "rmax")}});
  }
  return planes;
}

Polygon read_rz_points(Parameters const& p) {
  p.node.allow_children({"rzpoint"});
  ChildLengths const length{p};
  Polygon corners;
  for (Node const& point : p.node.children()) {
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

}  // namespace

SolidReaders faceted_readers() {
  return {{"polycone", {read_polycone, {"startphi", "deltaphi"}}},
          {"genericPolycone", {read_generic_polycone, {"startphi", "deltaphi"}}},
          {"polyhedra", {read_polyhedra, {"startphi", "deltaphi", "numsides"}}},
          {"genericPolyhedra", {read_generic_polyhedra, {"startphi", "deltaphi", "numsides"}}}};
}

}  // namespace fluence::transport::gdml
