#include <fmt/format.h>

#include <array>

#include "transport/gdml/motion.hpp"
#include "transport/gdml/slices.hpp"
#include "transport/solid/boolean.hpp"

namespace fluence::transport::gdml {
namespace {

SliceAxis read_direction(Node const& node, Defines const& defines) {
  constexpr std::array names{"x", "y", "z", "rho", "phi"};
  node.allow_attributes({names.begin(), names.end()});
  std::vector<SliceAxis> axes;
  for (std::size_t i = 0; i < names.size(); ++i) {
    if (node.find(names[i]) && defines.number(node, names[i]) == 1) {
      axes.push_back(static_cast<SliceAxis>(i));
    }
  }
  if (axes.size() != 1) node.refuse("it must choose one axis", "set x, y, z, rho or phi to 1");
  return axes.front();
}

/// Whether the slices from `start` lie within a range, apart from rounding.
bool lie_within(Slicing const& s, double start, AxisRange range) {
  double const margin = 1e-12 * range.length;
  return start >= range.start - margin &&
         start + s.count * s.width <= range.start + range.length + margin;
}

/// The angle of a sector's own x axis, which is its middle.
double middle_angle(Slicing const& s, std::uint32_t copy) {
  return s.offset + (copy + 0.5) * s.width;
}

std::optional<Slices> sectors_of_form(Slicing const& s, Form form) {
  if (!form.is_round() || form.kind == Form::Kind::polyhedra) return std::nullopt;
  double const turns = std::floor((middle_angle(s, 0) - form.phi.start) / (2 * pi));
  if (form.phi.width < 2 * pi &&
      !lie_within(s, s.offset - 2 * pi * turns, range_along(form, s.axis))) {
    return std::nullopt;
  }
  form.phi = {-s.width / 2, s.width};
  return Slices{[s, shape = make_shape(std::move(form))](std::uint32_t copy) {
    return Slice{volume_motion({}, {0, 0, -middle_angle(s, copy)}), shape};
  }};
}

/// The slices as solids of the mother's own kind, if they are such. These are faster to navigate.
std::optional<Slices> slices_of_form(Slicing s, Form form) {
  if (s.axis == SliceAxis::phi) return sectors_of_form(s, std::move(form));
  bool const is_rho = s.axis == SliceAxis::rho;
  bool const keeps_kind =
      is_rho ? form.kind == Form::Kind::tube
             : is_uniform(form, s.axis) || (s.axis == SliceAxis::z && norm(form.lean) == 0);
  if (!keeps_kind) return std::nullopt;
  double const start = is_rho ? s.offset : -0.5 * s.count * s.width;
  AxisRange const range = range_along(form, s.axis);
  if (!lie_within(s, start, range)) return std::nullopt;
  s.offset = start - range.start;
  form.mirrored = false;
  return divide(s, form);
}

/// A slice of any solid, as its intersection with a sector, a ring or a slab.
Slice cut_out(Slicing const& s, Solid const& mother, std::uint32_t copy) {
  double const reach = 2 * (norm(mother.extent().low) + norm(mother.extent().high));
  auto const slice = [&](Vec3 origin, double angle, Solid const& cutter) {
    Transform const transform = volume_motion(origin, {0, 0, -angle});
    return Slice{transform, {make_intersection({{mother, transform.inverse()}, {cutter}})}};
  };
  if (s.axis == SliceAxis::phi) {
    return slice({}, middle_angle(s, copy),
                 make_cone(reach, {0, reach}, {0, reach}, {-s.width / 2, s.width}));
  }
  if (s.axis == SliceAxis::rho) {
    Radii const radii{s.offset + copy * s.width, s.offset + (copy + 1) * s.width};
    return slice({}, 0, make_cone(reach, radii, radii, {0, 2 * pi}));
  }
  Vec3 const along = direction_of(s.axis);
  return slice((copy + 0.5 - 0.5 * s.count) * s.width * along, 0,
               make_box(reach * (Vec3{1, 1, 1} - along) + (s.width / 2) * along));
}

}  // namespace

Slicing read_replica(Node const& node, Defines const& defines) {
  node.allow_attributes({"name", "number"});
  node.expect_children({"volumeref", "replicate_along_axis"});
  Node const along = node.required_child({"replicate_along_axis"});
  along.expect_children(
      {"direction", "width", "offset", "position", "positionref", "rotation", "rotationref"});
  SliceAxis const axis = read_direction(along.required_child({"direction"}), defines);
  auto const size = [&](Node const& child) {
    child.allow_attributes({"value", "unit", "type"});
    return defines.length_or_angle(child, "value", axis == SliceAxis::phi);
  };

  std::int32_t const number = node.find("number") ? defines.integer(node, "number") : 1;
  double const width = size(along.required_child({"width"}));
  if (number < 1 || width <= 0) {
    node.refuse(fmt::format("its number is {} and its width is {:g}", number, width),
                "make both positive");
  }
  if (axis == SliceAxis::phi && (number - 1) * width >= 2 * pi) {
    node.refuse("its slices make more than a full turn", "check the width and its unit");
  }
  if (Transform const motion = volume_motion(along, defines);
      motion.turns() || norm(motion.origin) > 0) {
    along.warn("its position and rotation are ignored, as in Geant4", "move the mother instead");
  }
  Slicing slicing{axis, static_cast<std::uint32_t>(number), width};
  if (std::optional const offset = along.child({"offset"})) {
    slicing.offset = size(*offset);
    if (axis <= SliceAxis::z && slicing.offset != 0) {
      offset->warn("it is ignored along x, y and z, as in Geant4", "shift the mother instead");
    }
  }
  return slicing;
}

Slices replicate(Slicing const& slicing, Shape const& mother) {
  if (mother.form) {
    if (std::optional slices = slices_of_form(slicing, *mother.form)) return std::move(*slices);
  }
  return {[=](std::uint32_t copy) { return cut_out(slicing, mother.solid, copy); }};
}

}  // namespace fluence::transport::gdml
