#pragma once

#include <array>

#include "sample.hpp"
#include "transport/solid/host_solid.hpp"

namespace fluence::test {

/// Checks the distances from `point` to the surface of the solid "s" along +x, -x, +y, -y, +z, -z.
inline void check_surface(std::string const& xml, Vec3 point,
                          std::array<double, 6> const& distances) {
  transport::HostSolid const host_solid(with_placed(xml).read().volumes.front().solid);
  std::array<Vec3, 6> const axes{
      {{1, 0, 0}, {-1, 0, 0}, {0, 1, 0}, {0, -1, 0}, {0, 0, 1}, {0, 0, -1}}};
  for (std::size_t i = 0; i < axes.size(); ++i) {
    auto const height_at = [&](double distance) {
      return host_solid.height(point + distance * axes[i]);
    };
    CAPTURE(xml, i);
    CHECK(height_at(distances[i] - 1e-6) < 0);
    CHECK(height_at(distances[i] + 1e-6) > 0);
  }
}

}  // namespace fluence::test
