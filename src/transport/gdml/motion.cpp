#include "transport/gdml/motion.hpp"

#include <fmt/format.h>

#include "transport/solid/solid.hpp"

namespace fluence::transport::gdml {
namespace {

/// Makes the sine or cosine of a right angle exact, so that faces turned by one stay aligned.
double snap_to_zero(double value) { return std::fabs(value) < 1e-15 ? 0 : value; }

std::pair<Vec3, Vec3> origin_and_angles(Node const& node, Defines const& defines,
                                        std::string const& prefix) {
  std::optional const position = node.child({prefix + "position", prefix + "positionref"});
  std::optional const rotation = node.child({prefix + "rotation", prefix + "rotationref"});
  Vec3 const origin = position ? defines.position(*position) : Vec3{};
  if (position && !(norm(origin) < farthest_reach)) {
    position->refuse("it lies beyond 1e12 km", "check its values and its unit");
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
    // Exporters that decompose a matrix leave its rounding in the factors, and Geant4 drops it.
    if (std::fabs(std::fabs(factor) - 1) > 1e-3) {
      node.refuse(fmt::format("a factor of {} does more than reflect", factor),
                  "use 1 or -1, and a <scaledSolid> to stretch a shape");
    }
    return std::copysign(1.0, factor);
  };
  return Transform::scaling({sign_of(factors.x), sign_of(factors.y), sign_of(factors.z)});
}

}  // namespace fluence::transport::gdml
