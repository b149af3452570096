#pragma once

#include "io/input.hpp"

namespace fluence::transport {

/// Reads the key `across`, which chooses the first of two axes normal to the unit vector `axis`,
/// and returns its part normal to `axis`, normalised. The default is x, or y if `axis` lies along
/// x. Throws InputError.
inline Vec3 read_across(io::Section const& input, Vec3 axis) {
  constexpr double least_sine = 1e-6;
  auto const normal_part = [&](Vec3 v) { return cross(cross(axis, v), axis); };
  if (!input.has("across")) {
    Vec3 const of_x = normal_part({1, 0, 0});
    return unit(norm(of_x) > least_sine ? of_x : normal_part({0, 1, 0}));
  }
  Vec3 const part = normal_part(input.direction("across", "leave it out"));
  if (norm(part) <= least_sine) input.refuse("across", "lies along the axis", "point it sideways");
  return unit(part);
}

}  // namespace fluence::transport
