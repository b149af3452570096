#include "transport/solid/extent.hpp"

namespace fluence::transport {

Extent Extent::shared_with(Extent const& other) const {
  return {{max(low.x, other.low.x), max(low.y, other.low.y), max(low.z, other.low.z)},
          {min(high.x, other.high.x), min(high.y, other.high.y), min(high.z, other.high.z)}};
}

Extent Extent::placed(Transform const& transform) const {
  Extent extent = none();
  for (int corner = 0; corner < 8; ++corner) {
    extent.include(
        transform.point_out({(corner & 1) != 0 ? high.x : low.x, (corner & 2) != 0 ? high.y : low.y,
                             (corner & 4) != 0 ? high.z : low.z}));
  }
  return extent;
}

Extent Extent::padded() const {
  Vec3 const margin = 0.1 * max(push_at(low), push_at(high)) * Vec3{1, 1, 1};
  return {low - margin, high + margin};
}

}  // namespace fluence::transport
