#pragma once

#include "transport/solid/chord.hpp"

namespace fluence::transport {

/// Nothing makes one yet.
struct TwistedTube {
  FLUENCE_FUNCTION double height(Vec3 /*point*/) const { return infinity; }
  FLUENCE_FUNCTION double run(Ray const& /*ray*/) const { return infinity; }
};

}  // namespace fluence::transport
