#include "transport/solid/boolean.hpp"

namespace fluence::transport {
namespace {

constexpr std::size_t most_boolean_shapes = 1 << 20;

Extent extent_of(Operand const& operand) {
  Extent const extent = operand.solid.extent().placed(operand.transform);
  require(std::isfinite(norm(extent.size())), "its scale must be finite and not zero");
  return extent;
}

Solid combine(Solid::Operation operation, std::vector<Operand> operands, Extent const& extent) {
  std::size_t shapes = operands.size() == 1 ? 1 : 0;
  for (Operand const& operand : operands) shapes += operand.solid.body().shapes;
  require(shapes <= most_boolean_shapes, "it is built of more than a million shapes");
  return Solid({.extent = extent,
                .operation = operation,
                .operands = std::move(operands),
                .shapes = shapes});
}

}  // namespace

Solid make_union(std::vector<Operand> operands) {
  require(!operands.empty(), "it has no parts");
  Extent extent = Extent::none();
  for (Operand const& operand : operands) extent.include(extent_of(operand));
  return combine(Solid::Operation::unite, std::move(operands), extent);
}

Solid make_intersection(std::vector<Operand> operands) {
  Extent extent = extent_of(operands.at(0));
  for (Operand const& operand : operands) {
    Extent const own = extent_of(operand);
    if (!operand.complement) extent = extent.shared_with(own);
  }
  // Geant4 too accepts solids that have nothing in common.
  if (extent.thickness() < 0) extent = {extent.centre(), extent.centre()};
  return combine(Solid::Operation::intersect, std::move(operands), extent);
}

Solid make_subtraction(Operand first, Operand second) {
  second.complement = true;
  return make_intersection({std::move(first), std::move(second)});
}

Solid make_transformed(Solid const& solid, Transform const& transform) {
  return make_union({{solid, transform}});
}

}  // namespace fluence::transport
