#include "transport/gdml/motion.hpp"
#include "transport/gdml/solid_reader.hpp"
#include "transport/solid/boolean.hpp"

namespace fluence::transport::gdml {
namespace {

std::vector<Operand> read_operands(Parameters const& p) {
  p.node.expect_children({"first", "second", "position", "positionref", "rotation", "rotationref",
                          "firstposition", "firstpositionref", "firstrotation",
                          "firstrotationref"});
  return {{p.solid(p.node.required_child({"first"})), solid_motion(p.node, p.defines, "first")},
          {p.solid(p.node.required_child({"second"})), solid_motion(p.node, p.defines)}};
}

Solid read_union(Parameters const& p) { return make_union(read_operands(p)); }

Solid read_intersection(Parameters const& p) { return make_intersection(read_operands(p)); }

Solid read_subtraction(Parameters const& p) {
  std::vector<Operand> const operands = read_operands(p);
  return make_subtraction(operands[0], operands[1]);
}

Solid read_multi_union(Parameters const& p) {
  std::vector<Operand> parts;
  for (Node const& part : p.node.children({"multiUnionNode"})) {
    part.expect_children({"solid", "position", "positionref", "rotation", "rotationref"});
    parts.push_back({p.solid(part.required_child({"solid"})), solid_motion(part, p.defines)});
  }
  return make_union(std::move(parts));
}

Solid read_scaled(Parameters const& p) {
  p.node.expect_children({"solidref", "scale", "scaleref"});
  std::optional const scale = p.node.child({"scale", "scaleref"});
  Vec3 const factors = scale ? p.defines.scale(*scale) : Vec3{1, 1, 1};
  require(factors.x != 0 && factors.y != 0 && factors.z != 0, "its scale must not be zero");
  return make_transformed(p.solid(p.node.required_child({"solidref"})),
                          Transform::scaling(factors));
}

Solid read_reflected(Parameters const& p) {
  auto const shift = [&](char const* name) { return p.length_or(name, 0); };
  auto const turn = [&](char const* name) { return p.angle_or(name, 0); };
  auto const factor = [&](char const* name) {
    require(std::fabs(std::fabs(p.number_or(name, 1)) - 1) <= 1e-3,
            "a factor does more than reflect, which takes a <scaledSolid>");
    return p.number_or(name, 1);
  };
  Transform const motion =
      solid_motion({shift("dx"), shift("dy"), shift("dz")}, {turn("rx"), turn("ry"), turn("rz")});
  Transform const whole =
      motion.then(reflection(p.node, {factor("sx"), factor("sy"), factor("sz")}));
  // Geant4 applies the motion to points, so the solid moves the other way.
  return make_transformed(p.solid(p.node, "solid"), whole.inverse());
}

}  // namespace

SolidReaders boolean_readers() {
  return {{"union", {read_union, {}}},
          {"subtraction", {read_subtraction, {}}},
          {"intersection", {read_intersection, {}}},
          {"multiUnion", {read_multi_union, {}}},
          {"scaledSolid", {read_scaled, {}}},
          {"reflectedSolid",
           {read_reflected, {"solid", "sx", "sy", "sz", "rx", "ry", "rz", "dx", "dy", "dz"}}}};
}

}  // namespace fluence::transport::gdml
