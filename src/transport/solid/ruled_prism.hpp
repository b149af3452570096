#pragma once

#include "transport/solid/quadric.hpp"

namespace fluence::transport {

/// Two quadrilaterals whose edges are joined by planes or hyperbolic paraboloids: GDML's arb8.
struct RuledPrism : QuadricSlab<4> {};

}  // namespace fluence::transport
