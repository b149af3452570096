#pragma once

#include "transport/solid/solid.hpp"

/// Makes solids out of others, to any depth.
namespace fluence::transport {

/// A solid may have this many shapes in all, with every use of each counted.
inline constexpr std::size_t most_boolean_shapes = 1 << 20;

Solid make_union(std::vector<Operand> operands);

/// The first operand is not a complement.
Solid make_intersection(std::vector<Operand> operands);

Solid make_subtraction(Operand first, Operand second);

/// A solid moved, reflected or stretched.
Solid make_transformed(Solid const& solid, Transform const& transform);

}  // namespace fluence::transport
