#include "radiation/problem/isometry.hpp"

#include <algorithm>

namespace fluence::radiation {

std::optional<std::vector<Isometry>> generated_by(std::vector<Plane> const& planes) {
  constexpr std::size_t most_copies = 144;
  constexpr double rounding = 0.01;  // of the planes, which many reflections add up
  double size = 0;
  for (Plane const& plane : planes) size = max(size, std::abs(plane.offset));

  std::vector<Isometry> copies(1);
  for (std::size_t i = 0; i < copies.size(); ++i) {
    for (Plane const& plane : planes) {
      auto const mirrored = [&](Vec3 a) { return a - 2 * dot(a, plane.normal) * plane.normal; };
      Isometry const next{mirrored(copies[i].x), mirrored(copies[i].y), mirrored(copies[i].z),
                          mirrored(copies[i].shift) + 2 * plane.offset * plane.normal};
      auto const same = std::ranges::find_if(copies, [&](Isometry const& other) {
        return norm(next.x - other.x) + norm(next.y - other.y) + norm(next.z - other.z) < rounding;
      });
      if (same == copies.end()) {
        copies.push_back(next);
      } else if (norm(next.shift - same->shift) > 1e-4 * size + 1e-14) {
        return {};  // a shift alone repeats without end
      }
    }
    if (copies.size() > most_copies) return {};
  }
  return copies;
}

}  // namespace fluence::radiation
