#pragma once

#include "transport/solid/quadric.hpp"

namespace fluence::transport {

/// A paraboloid or a hyperboloid about z. Its faces are its outer wall and any inner one.
struct Conoid : QuadricSlab<2> {};

}  // namespace fluence::transport
