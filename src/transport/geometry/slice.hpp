#pragma once

#include "io/picture.hpp"
#include "transport/geometry/detector.hpp"

namespace fluence::transport {

/// A rectangle through a detector, along two of the world's axes. What is unset is chosen to show
/// all that is in the world.
struct SlicePlan {
  int across = 0;  ///< the axis that points right: 0, 1 or 2 for x, y or z
  int up = 1;
  std::optional<Vec3> centre;
  std::optional<double> width;
  std::optional<double> height;  ///< as the width, if only that is set
  std::uint32_t pixels = 1000;   ///< along the longer side
  bool by_volume = false;        ///< else each material has a colour
};

/// Colours each pixel by what the navigator finds at its centre, and outlines each placed volume.
io::Picture draw(Detector const& detector, SlicePlan const& slice);

}  // namespace fluence::transport
