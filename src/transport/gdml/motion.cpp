#include "transport/gdml/motion.hpp"

#include <fmt/format.h>

#include "transport/solid/solid.hpp"

namespace fluence::transport::gdml {
namespace {

/// Makes the sine or cosine of a right angle exact, so that faces turned by one stay aligned.
double snap_to_zero(double value) { return std::fabs(value) < 1e-15 ? 0 : value; }

/// The position or rotation within an element. Of several, Geant4 and ROOT both take the last, but
/// Geant4 fills in what that leaves out from the one before.
std::optional<Node> vector_within(Node const& node, std::string const& tag) {
  std::string const reference = tag + "ref";
  std::optional last = node.child({tag, reference});
  if (!last || last->tag() != tag || (last->find("x") && last->find("y") && last->find("z"))) {
    return last;
  }
  for (XmlElement const* xml = node.xml().first_child; xml != &last->xml();
       xml = xml->next_sibling) {
    if (xml->tag != tag && xml->tag != reference) continue;
    last->refuse(fmt::format("there is already a <{}> on line {}", xml->tag, xml->line),
                 "keep one of them");
  }
  return last;
}

std::pair<Vec3, Vec3> origin_and_angles(Node const& node, Defines const& defines,
                                        std::string const& prefix) {
  std::optional const position = vector_within(node, prefix + "position");
  std::optional const rotation = vector_within(node, prefix + "rotation");
  Vec3 const origin = position ? defines.position(*position) : Vec3{};
  if (position && !(norm(origin) < farthest_reach)) {
    position->refuse("it lies beyond 1e17 km", "check its values and its unit");
  }
  return {origin, rotation ? defines.rotation(*rotation) : Vec3{}};
}

}  // namespace

Transform volume_motion(Vec3 origin, Vec3 angles) {
  auto const sine_and_cosine = [](double angle) {
    return std::pair(snap_to_zero(std::sin(angle)), snap_to_zero(std::cos(angle)));
  };
  auto const [sx, cx] = sine_and_cosine(angles.x);
  auto const [sy, cy] = sine_and_cosine(angles.y);
  auto const [sz, cz] = sine_and_cosine(angles.z);
  return {origin,
          {cz * cy, cz * sy * sx - sz * cx, cz * sy * cx + sz * sx},
          {sz * cy, sz * sy * sx + cz * cx, sz * sy * cx - cz * sx},
          {-sy, cy * sx, cy * cx}};
}

Transform solid_motion(Vec3 origin, Vec3 angles) {
  Transform const r = volume_motion({}, angles);
  return {origin, r.direction_in({1, 0, 0}), r.direction_in({0, 1, 0}), r.direction_in({0, 0, 1})};
}

Transform volume_motion(Node const& node, Defines const& defines) {
  auto const [origin, angles] = origin_and_angles(node, defines, "");
  return volume_motion(origin, angles);
}

Transform solid_motion(Node const& node, Defines const& defines, std::string const& prefix) {
  auto const [origin, angles] = origin_and_angles(node, defines, prefix);
  return solid_motion(origin, angles);
}

Transform reflection(Node const& node, Vec3 factors) {
  auto const sign_of = [&](double factor) {
    if (factor == 0) node.refuse("a factor is 0", "use 1 or -1");
    // Exporters that decompose a matrix leave its rounding in the factors.
    if (std::fabs(std::fabs(factor) - 1) > 1e-3) {
      node.warn(fmt::format("only the sign of the factor {} counts", factor),
                "use 1 or -1, and a <scaledSolid> to stretch a shape");
    }
    return std::copysign(1.0, factor);
  };
  return Transform::scaling({sign_of(factors.x), sign_of(factors.y), sign_of(factors.z)});
}

}  // namespace fluence::transport::gdml
