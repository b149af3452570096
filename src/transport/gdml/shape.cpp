#include "transport/gdml/shape.hpp"

#include <algorithm>
#include <array>

namespace fluence::transport::gdml {
namespace {

Form block_form(Form::Kind kind, double half_z, TrapezoidEnd low, TrapezoidEnd high) {
  Form form;
  form.kind = kind;
  form.half_z = half_z;
  form.low = low;
  form.high = high;
  return form;
}

Form round_form(Form::Kind kind, std::vector<ZPlane> planes, AngleRange phi) {
  Form form;
  form.kind = kind;
  form.planes = std::move(planes);
  form.phi = {phi.start, phi.width > 0 ? min(phi.width, 2 * pi) : 2 * pi};
  return form;
}

Form box_or_para_form(Form::Kind kind, Parameters const& p) {
  bool const leans = kind == Form::Kind::para;
  TrapezoidEnd const end{p.half("y"), p.half("x"), p.half("x"), leans ? p.angle_or("alpha", 0) : 0};
  Form form = block_form(kind, p.half("z"), end, end);
  if (leans) {
    form.lean = std::tan(p.angle_or("theta", 0)) *
                Vec3{std::cos(p.angle_or("phi", 0)), std::sin(p.angle_or("phi", 0)), 0};
  }
  return form;
}

std::vector<ZPlane> planes_within(Parameters const& p) {
  std::vector<ZPlane> planes;
  for (Node const& plane : p.node.children()) {
    if (plane.tag() != "zplane") continue;
    auto const length = [&](char const* name) {
      return plane.find(name) ? p.defines.number(plane, name) * p.defines.length_unit(p.node) : 0;
    };
    planes.push_back({length("z"), {length("rmin"), length("rmax")}});
  }
  return planes;
}

/// The ratio of the distances of a polyhedra's sides and corners from its axis.
double side_over_corner(Form const& form) { return std::cos(form.phi.width / (2.0 * form.sides)); }

std::vector<ZPlane> scaled(std::vector<ZPlane> planes, double factor) {
  for (auto& [z, radii] : planes) radii = {factor * radii.inner, factor * radii.outer};
  return planes;
}

Solid make_block(Form const& form) {
  if (form.kind == Form::Kind::box) {
    return make_box({form.low.half_x_low, form.low.half_y, form.half_z});
  }
  return make_trapezoid(form.half_z, form.low, form.high, std::atan(norm(form.lean)),
                        std::atan2(form.lean.y, form.lean.x));
}

Solid make_round(Form const& form) {
  std::vector<ZPlane> const& planes = form.planes;
  if (form.kind != Form::Kind::polyhedra && planes.size() == 2 && planes[0].z == -planes[1].z) {
    auto const [low, high] = std::ranges::minmax(planes, {}, &ZPlane::z);
    return make_cone(high.z, low.radii, high.radii, form.phi);
  }
  if (form.kind != Form::Kind::polyhedra) return make_polycone(planes, form.phi);
  require(form.sides > 0, "it must have sides");
  return make_polyhedra(scaled(planes, side_over_corner(form)), form.phi, form.sides);
}

}  // namespace

Shape make_shape(Form form) {
  Solid solid = form.is_round() ? make_round(form) : make_block(form);
  return {std::move(solid), std::make_shared<Form const>(std::move(form))};
}

std::optional<Form> read_form(std::string_view tag, Parameters const& p) {
  using Kind = Form::Kind;
  auto const phi = [&] { return AngleRange{p.angle_or("startphi", 0), p.angle_or("deltaphi", 0)}; };
  auto const end = [&](char const* x, char const* y) {
    return TrapezoidEnd{p.length_or(y, 0) / 2, p.length_or(x, 0) / 2, p.length_or(x, 0) / 2, 0};
  };
  auto const plane = [&](double side, char const* inner, char const* outer) {
    return ZPlane{side * p.half("z"), {p.length_or(inner, 0), p.length_or(outer, 0)}};
  };

  if (tag == "box") return box_or_para_form(Kind::box, p);
  if (tag == "para") return box_or_para_form(Kind::para, p);
  if (tag == "trd") return block_form(Kind::trd, p.half("z"), end("x1", "y1"), end("x2", "y2"));
  if (tag == "tube") {
    return round_form(Kind::tube, {plane(-1, "rmin", "rmax"), plane(1, "rmin", "rmax")},
                      p.tube_phi_range());
  }
  if (tag == "cone") {
    return round_form(Kind::cone, {plane(-1, "rmin1", "rmax1"), plane(1, "rmin2", "rmax2")},
                      p.tube_phi_range());
  }
  if (tag == "polycone") return round_form(Kind::polycone, planes_within(p), phi());
  if (tag != "polyhedra") return std::nullopt;

  Form form = round_form(Kind::polyhedra, planes_within(p), phi());
  form.sides = p.defines.integer(p.node, "numsides");
  form.planes = scaled(std::move(form.planes), 1 / side_over_corner(form));
  return form;
}

std::optional<Form> read_renamed_form(std::string_view tag, Parameters const& p) {
  using Kind = Form::Kind;
  if (tag == "tube") {
    p.node.allow_attributes({"InR", "OutR", "hz", "StartPhi", "DeltaPhi", "lunit", "aunit"});
    Radii const radii = p.radii("InR", "OutR");
    AngleRange const phi = p.range("StartPhi", "DeltaPhi");
    require(phi.width > 0, "the range of phi must be positive");
    return round_form(Kind::tube, {{-p.half("hz"), radii}, {p.half("hz"), radii}}, phi);
  }
  if (tag != "polycone" && tag != "polyhedra") return std::nullopt;

  p.node.allow_attributes({"numRZ", "numSide", "startPhi", "openPhi", "lunit", "aunit"});
  p.node.expect_children({"zplane"});
  Form form = round_form(tag == "polycone" ? Kind::polycone : Kind::polyhedra, planes_within(p),
                         p.range("startPhi", "openPhi"));
  if (tag == "polyhedra") form.sides = p.defines.integer(p.node, "numSide");
  return form;
}

std::optional<Form> read_mirrored_form(Form original, Parameters const& p) {
  auto const is_zero = [&](char const* name) { return p.number_or(name, 0) == 0; };
  if (p.number_or("sx", 1) != 1 || p.number_or("sy", 1) != 1 || p.number_or("sz", 1) != -1 ||
      !std::ranges::all_of(std::array{"rx", "ry", "rz", "dx", "dy", "dz"}, is_zero)) {
    return std::nullopt;
  }
  original.mirrored = !original.mirrored;
  std::swap(original.low, original.high);
  original.lean = -original.lean;
  for (ZPlane& plane : original.planes) plane.z = -plane.z;
  return original;
}

}  // namespace fluence::transport::gdml
