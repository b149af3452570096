#pragma once

#include <functional>

#include "transport/solid/solid.hpp"

namespace fluence::transport {

/// Packs a tree of Boolean operations as a Composite. `place` stores a primitive shape, and returns
/// its id.
Solid flatten(Solid const& solid, std::function<SolidId(Solid const&)> const& place);

}  // namespace fluence::transport
