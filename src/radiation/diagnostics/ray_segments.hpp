#pragma once

#include <array>

#include "radiation/model/model.hpp"

namespace fluence::radiation {

/// Where a ray crosses a zone's face.
struct Crossing {
  double depth = 0;  ///< cm along the ray
  int face = 0;
  std::array<double, 4> weights{};  ///< of the face's corners in that point
};

/// The part of a pixel's ray that lies in one of a rank's zones, or in a mirror image of it.
struct RaySegment {
  std::uint32_t pixel = 0;  ///< by row and column, within the whole image
  std::uint32_t zone = 0;
  Crossing entry;
  Crossing exit;
};

/// All the segments of some rows of an image: by pixel, and then in the order in which light
/// passes them.
std::vector<RaySegment> find_segments(Detector const& detector, Model const& model,
                                      std::uint32_t first_row, std::uint32_t end_row);

}  // namespace fluence::radiation
