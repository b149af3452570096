#pragma once

#include "radiation/domain/view.hpp"

namespace fluence::radiation {

/// A zone's corners in upwind order, and the flags that describe that order, for Visit::plan.
std::uint32_t order_corners(DomainView const& domain, std::uint32_t zone, Vec3 direction);

}  // namespace fluence::radiation
