#pragma once

#include "transport/solid/solid.hpp"

/// Makes solids out of others, to any depth, with up to 2^20 `Solid::Body::shapes` in each.
namespace fluence::transport {

Solid make_union(std::vector<Operand> operands);

/// The first operand is not a complement.
Solid make_intersection(std::vector<Operand> operands);

Solid make_subtraction(Operand first, Operand second);

/// A solid moved, reflected or stretched.
Solid make_transformed(Solid const& solid, Transform const& transform);

}  // namespace fluence::transport
