#pragma once

#include <vector>

#include "transport/geometry/navigator.hpp"

namespace fluence::transport {

/// A stretch of a ray inside one placed volume.
struct Segment {
  std::uint32_t volume = 0;
  double length = 0;
};

/// The segments from a ray's origin to the edge of the world; none if it starts outside.
/// Slivers under 1 nm, which rounding in a file leaves between faces, count to the next segment.
std::vector<Segment> trace(Navigator const& navigator, Ray ray);

}  // namespace fluence::transport
