#pragma once

#include <functional>

#include "transport/solid/solid.hpp"

namespace fluence::transport {

/// Packs an operation on solids as a Composite. `place` says where each of its shapes lies.
Solid flatten(Solid const& solid, std::function<SolidId(Solid const&)> const& place);

}  // namespace fluence::transport
