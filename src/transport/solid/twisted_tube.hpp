#pragma once

#include "transport/solid/quadric.hpp"

namespace fluence::transport {

/// Up to half a turn of a hollow hyperboloid. Its faces are its two walls and two twisted sides.
struct TwistedTube : QuadricSlab<4> {};

}  // namespace fluence::transport
