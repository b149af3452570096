#include "transport/gdml/solids.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <map>
#include <stdexcept>

namespace fluence::transport::gdml {
namespace {

/// The attributes of a solid, in cm and radians.
struct Parameters {
  Node const& node;
  Defines const& defines;

  double length(char const* name) const {
    return defines.measure(node, name, "lunit", Dimension::length);
  }
  double angle(char const* name) const {
    return defines.measure(node, name, "aunit", Dimension::angle);
  }

  /// Half of a length that GDML gives in full.
  double half(char const* name) const { return length(name) / 2; }

  /// The inner radius and the start of a range are zero by default.
  Radii radii(char const* inner, char const* outer) const {
    return {node.find(inner) ? length(inner) : 0, length(outer)};
  }
  AngleRange range(char const* start, char const* width) const {
    return {node.find(start) ? angle(start) : 0, angle(width)};
  }
  AngleRange phi_range() const { return range("startphi", "deltaphi"); }
};

Solid read_box(Parameters const& p) { return make_box({p.half("x"), p.half("y"), p.half("z")}); }

Solid read_tube(Parameters const& p) {
  Radii const radii = p.radii("rmin", "rmax");
  return make_cone(p.half("z"), radii, radii, p.phi_range());
}

Solid read_cone(Parameters const& p) {
  return make_cone(p.half("z"), p.radii("rmin1", "rmax1"), p.radii("rmin2", "rmax2"),
                   p.phi_range());
}

Solid read_trd(Parameters const& p) {
  return make_trapezoid(p.half("z"), {p.half("y1"), p.half("x1"), p.half("x1"), 0},
                        {p.half("y2"), p.half("x2"), p.half("x2"), 0}, 0, 0);
}

Solid read_trap(Parameters const& p) {
  return make_trapezoid(p.half("z"), {p.half("y1"), p.half("x1"), p.half("x2"), p.angle("alpha1")},
                        {p.half("y2"), p.half("x3"), p.half("x4"), p.angle("alpha2")},
                        p.angle("theta"), p.angle("phi"));
}

Solid read_para(Parameters const& p) {
  TrapezoidEnd const end{p.half("y"), p.half("x"), p.half("x"), p.angle("alpha")};
  return make_trapezoid(p.half("z"), end, end, p.angle("theta"), p.angle("phi"));
}

Solid read_sphere(Parameters const& p) {
  return make_sphere(p.radii("rmin", "rmax"), p.phi_range(), p.range("starttheta", "deltatheta"));
}

Solid read_orb(Parameters const& p) {
  return make_sphere({0, p.length("r")}, {0, 2 * pi}, {0, pi});
}

struct Shape {
  Solid (*read)(Parameters const&);
  Words attributes;  ///< besides those that every solid has
};

Solid read_solid(Node const& node, Defines const& defines) {
  static std::map<std::string_view, Shape> const shapes{
      {"box", {read_box, {"x", "y", "z"}}},
      {"tube", {read_tube, {"z", "rmin", "rmax", "startphi", "deltaphi"}}},
      {"cone", {read_cone, {"z", "rmin1", "rmax1", "rmin2", "rmax2", "startphi", "deltaphi"}}},
      {"trd", {read_trd, {"z", "x1", "y1", "x2", "y2"}}},
      {"trap",
       {read_trap, {"z", "theta", "phi", "y1", "x1", "x2", "alpha1", "y2", "x3", "x4", "alpha2"}}},
      {"para", {read_para, {"x", "y", "z", "alpha", "theta", "phi"}}},
      {"sphere",
       {read_sphere, {"rmin", "rmax", "startphi", "deltaphi", "starttheta", "deltatheta"}}},
      {"orb", {read_orb, {"r"}}}};

  auto const entry = shapes.find(node.tag());
  if (entry == shapes.end()) {
    std::vector<std::string> tags;
    tags.reserve(shapes.size());
    for (auto const& shape : shapes) tags.emplace_back(shape.first);
    node.refuse("this is not a kind of solid",
                suggest(node.tag(), tags, fmt::format("use one of {}", fmt::join(tags, ", "))));
  }
  Words attributes = entry->second.attributes;
  attributes.insert(attributes.end(), {"name", "lunit", "aunit"});
  node.allow_attributes(attributes);
  try {
    return entry->second.read({node, defines});
  } catch (std::invalid_argument const& error) {
    node.refuse(error.what(), "correct its dimensions");
  }
}

}  // namespace

void Solids::read(Node const& section) {
  for (Node const& node : section.children()) {
    if (node.tag() == "define") {
      defines_.read(node);
    } else if (node.tag() != "opticalsurface") {
      solids_.add(node, read_solid(node, defines_));
    }
  }
}

}  // namespace fluence::transport::gdml
