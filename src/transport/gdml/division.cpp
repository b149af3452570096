#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "core/text.hpp"
#include "transport/gdml/motion.hpp"
#include "transport/gdml/slices.hpp"

namespace fluence::transport::gdml {
namespace {

/// Slices may overfill their mother by this fraction, since files round their widths.
constexpr double overfill = 1e-6;

bool fits(double used, double length) { return used <= length * (1 + overfill); }

bool is_full_turn(AngleRange phi) { return fits(2 * pi, phi.width); }

/// Half the size of an end along x or y.
double half_across(TrapezoidEnd const& end, SliceAxis axis) {
  return axis == SliceAxis::x ? end.half_x_low : end.half_y;
}

/// A slice of a box, trd or para across x or y. It tapers as its mother does.
Slice strip(Slicing const& s, Form form, std::uint32_t copy) {
  auto const [start, length] = range_along(form, s.axis);
  double const taper = (half_across(form.high, s.axis) - half_across(form.low, s.axis)) / length;
  // Geant4 tapers the offset by half as much, which is followed if the slices then fit.
  double const narrow = 1 - std::fabs(taper);
  bool const by_half =
      fits(s.offset * (1 + narrow) / 2 + s.count * s.width * narrow, length * narrow);
  double const middle = start + s.offset + (copy + 0.5) * s.width;
  Vec3 const along = direction_of(s.axis);
  form.lean = form.lean + (taper * (middle - (by_half ? s.offset / 2 : 0)) / form.half_z) * along;
  for (auto const& [end, factor] : {std::pair(&form.low, 1 - taper), {&form.high, 1 + taper}}) {
    double const half = factor * s.width / 2;
    if (s.axis == SliceAxis::x) end->half_x_low = end->half_x_high = half;
    if (s.axis == SliceAxis::y) end->half_y = half;
  }
  Vec3 const origin = middle * (along + Vec3{along.y * std::tan(form.low.shear), 0, 0});
  return {{origin}, make_shape(std::move(form))};
}

TrapezoidEnd end_at(Form const& form, double z) {
  double const fraction = (1 + z / form.half_z) / 2;
  double const half_x = max(interpolate(form.low.half_x_low, form.high.half_x_low, fraction), 0.0);
  return {max(interpolate(form.low.half_y, form.high.half_y, fraction), 0.0), half_x, half_x,
          form.low.shear};
}

/// The planes of the part of a round form between two heights, measured from their middle.
std::vector<ZPlane> planes_between(std::vector<ZPlane> planes, double middle, double half) {
  if (planes.front().z > planes.back().z) std::ranges::reverse(planes);
  std::vector<ZPlane> kept;
  for (std::size_t i = 0; i + 1 < planes.size(); ++i) {
    ZPlane const& a = planes[i];
    ZPlane const& b = planes[i + 1];
    double const low = max(a.z - middle, -half);
    double const high = min(b.z - middle, half);
    if (high - low <= 1e-9 * half) continue;
    for (double const z : {low, high}) {
      double const fraction = clamp((z + middle - a.z) / (b.z - a.z), 0.0, 1.0);
      kept.push_back({z,
                      {interpolate(a.radii.inner, b.radii.inner, fraction),
                       interpolate(a.radii.outer, b.radii.outer, fraction)}});
    }
  }
  // Rounding must not make the end slices of a cone into polycones.
  if (kept.size() == 2 && fits(2 * half, kept[1].z - kept[0].z)) {
    kept[0].z = -half;
    kept[1].z = half;
  }
  return kept;
}

/// The part of a form within `half` of a height.
Slice layer(Form form, double middle, double half) {
  if (form.is_round()) {
    form.planes = planes_between(std::move(form.planes), middle, half);
  } else {
    TrapezoidEnd const low = end_at(form, middle - half);
    form.high = end_at(form, middle + half);
    form.low = low;
    form.half_z = half;
  }
  Vec3 const origin = middle * (form.lean + Vec3{0, 0, 1});
  return {{origin}, make_shape(std::move(form))};
}

Slices layers(Slicing const& s, Form const& form) {
  if (s.width == 0) {
    return {[=](std::uint32_t copy) -> std::optional<Slice> {
      require(copy + 1 < form.planes.size(), "a copy of its mother has too few sections");
      double const from = form.planes[copy].z;
      double const to = form.planes[copy + 1].z;
      if (from == to) return std::nullopt;
      return layer(form, (from + to) / 2, std::fabs(to - from) / 2);
    }};
  }
  auto const [start, length] = range_along(form, s.axis);
  double const first = start + (form.mirrored ? length - s.offset - s.count * s.width : s.offset);
  Slices slices{
      [=](std::uint32_t copy) { return layer(form, first + (copy + 0.5) * s.width, s.width / 2); }};
  if (is_uniform(form, s.axis)) slices.row = Row{{0, 0, 1}, first, s.width, s.count};
  return slices;
}

/// The width holds in a tube and at a cone's first end. Elsewhere the rings share out the wall.
Slice ring(Slicing const& s, Form form, std::uint32_t copy) {
  ZPlane const* const first = form.mirrored ? &form.planes.back() : &form.planes.front();
  for (ZPlane& plane : form.planes) {
    bool const has_width =
        form.kind == Form::Kind::tube || (form.kind == Form::Kind::cone && &plane == first);
    double const inner = min(plane.radii.inner + s.offset, plane.radii.outer);
    double const width = has_width ? s.width : (plane.radii.outer - inner) / s.count;
    plane.radii = {inner + copy * width, inner + (copy + 1) * width};
  }
  return {{}, make_shape(std::move(form))};
}

Slices sectors(Slicing const& s, Form form) {
  if (form.sides > 0) form.sides = max<int>(form.sides / s.count, 1);
  form.phi.width = s.width;
  return {[s, shape = make_shape(std::move(form))](std::uint32_t copy) {
    return Slice{volume_motion({}, {0, 0, -(s.offset + copy * s.width)}), shape};
  }};
}

SliceAxis read_division_axis(Node const& node, Form const& form) {
  Words const names{"kXAxis", "kYAxis", "kZAxis", "kRho", "kPhi"};
  auto const found = std::ranges::find_if(
      names, [&](std::string_view name) { return same_word(name, node.get("axis")); });
  auto const axis = static_cast<SliceAxis>(found - names.begin());
  if (found == names.end() || (form.is_round() ? axis < SliceAxis::z : axis > SliceAxis::z)) {
    node.refuse(fmt::format("its mother cannot be divided along '{}'", node.get("axis")),
                form.is_round() ? "use kRho, kPhi or kZAxis" : "use kXAxis, kYAxis or kZAxis");
  }
  return axis;
}

/// For a division into a polyhedra's sides, or into sections along z.
[[noreturn]] void refuse_count(Node const& node, Slicing const& s, std::size_t most,
                               std::string_view parts) {
  node.refuse(fmt::format("it has {} slices, and its mother has {} {}", s.count, most, parts),
              fmt::format("use number=\"{}\"", most));
}

/// Finds the number from the width, or the width from the number, and checks that they fit.
void complete(Node const& node, Form const& form, Slicing& s) {
  double const length = range_along(form, s.axis).length;
  // Geant4 shares out a trd's y1 rather than its mean, which is followed if the slices then fit.
  double const shared = s.axis == SliceAxis::y ? min(length, 2 * form.low.half_y) : length;
  double const room = (shared > 0 ? shared : length) - s.offset;
  if (s.count == 0) s.count = clamp<double>(room / s.width * (1 + 1e-14), 0, INT32_MAX);
  if (s.width == 0) s.width = room / s.count;

  bool const is_phi = s.axis == SliceAxis::phi;
  double const start = is_phi && is_full_turn(form.phi) ? 0 : s.offset;
  bool const starts_inside = is_phi || fits(length - start, length);
  if (s.count == 0 || s.width <= 0 || !starts_inside || !fits(start + s.count * s.width, length)) {
    node.refuse(fmt::format("its slices do not fit in the {:g} {} of its mother", length,
                            is_phi ? "rad" : "cm"),
                "reduce the number, the width or the offset");
  }
  if (s.count == INT32_MAX) node.refuse("it has too many slices", "make them wider");
}

}  // namespace

Vec3 direction_of(SliceAxis axis) {
  return std::array{Vec3{1, 0, 0}, Vec3{0, 1, 0}, Vec3{0, 0, 1}}.at(static_cast<std::size_t>(axis));
}

AxisRange range_along(Form const& form, SliceAxis axis) {
  if (!form.is_round()) {
    double const length = axis == SliceAxis::z
                              ? 2 * form.half_z
                              : half_across(form.low, axis) + half_across(form.high, axis);
    return {-length / 2, length};
  }
  if (axis == SliceAxis::phi) return {form.phi.start, form.phi.width};
  ZPlane const& first = form.planes.front();
  ZPlane const& last = form.planes.back();
  if (axis == SliceAxis::z) return {min(first.z, last.z), std::fabs(last.z - first.z)};
  Radii const radii = (form.mirrored && !form.has_sections() ? last : first).radii;
  return {radii.inner, radii.outer - radii.inner};
}

bool is_uniform(Form const& form, SliceAxis axis) {
  if (form.is_round()) {
    Radii const first = form.planes.front().radii;
    return axis == SliceAxis::z && std::ranges::all_of(form.planes, [&](ZPlane const& plane) {
             return plane.radii.inner == first.inner && plane.radii.outer == first.outer;
           });
  }
  auto const is_upright = [&](SliceAxis side) {
    return half_across(form.low, side) == half_across(form.high, side) &&
           dot(form.lean, direction_of(side)) == 0;
  };
  if (axis == SliceAxis::z) return is_upright(SliceAxis::x) && is_upright(SliceAxis::y);
  return is_upright(axis) && form.low.shear == 0;
}

Slicing read_division(Node const& node, Defines const& defines, Shape const& mother) {
  node.allow_attributes({"name", "axis", "number", "width", "offset", "unit"});
  node.expect_children({"volumeref"});
  if (!mother.form) {
    node.refuse(
        "its mother's solid cannot be divided",
        "divide a box, trd, para, tube, cone, polycone or polyhedra, or use a <replicavol>");
  }
  Form const& form = *mother.form;
  SliceAxis const axis = read_division_axis(node, form);
  auto const size = [&](char const* name) {
    return node.find(name) ? defines.length_or_angle(node, name, axis == SliceAxis::phi) : 0;
  };
  std::int32_t const number = node.find("number") ? defines.integer(node, "number") : 0;
  Slicing s{axis, static_cast<std::uint32_t>(number), size("width"), size("offset"), mother.form};
  if (number < 0 || s.width < 0 || (number == 0 && s.width == 0)) {
    node.refuse(fmt::format("its number is {} and its width is {:g}", number, s.width),
                "give a positive number, a positive width, or both");
  }

  if (form.kind == Form::Kind::polyhedra && axis == SliceAxis::phi) {
    if (s.count == 0) s.count = form.sides;
    // Geant4 makes a slice of each side, and ROOT of any equal numbers of them.
    if (form.sides % s.count != 0) refuse_count(node, s, form.sides, "sides");
    s.width = form.phi.width / s.count;
    s.offset = 0;
  } else if (form.has_sections() && axis == SliceAxis::z && s.width == 0) {
    if (s.count >= form.planes.size()) refuse_count(node, s, form.planes.size() - 1, "sections");
  } else if (!form.has_sections() || axis != SliceAxis::rho || s.count == 0) {
    complete(node, form, s);
  }
  return s;
}

Slices divide(Slicing const& slicing, Form const& mother) {
  SliceAxis const axis = slicing.axis;
  if (axis == SliceAxis::z) return layers(slicing, mother);
  if (axis == SliceAxis::phi) return sectors(slicing, mother);
  Slices slices{[=](std::uint32_t copy) {
    return axis == SliceAxis::rho ? ring(slicing, mother, copy) : strip(slicing, mother, copy);
  }};
  if (is_uniform(mother, axis)) {
    slices.row = Row{direction_of(axis), range_along(mother, axis).start + slicing.offset,
                     slicing.width, slicing.count};
  }
  return slices;
}

}  // namespace fluence::transport::gdml
