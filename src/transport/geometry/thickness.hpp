#pragma once

#include "transport/geometry/geometry.hpp"

namespace fluence::transport {

/// How thick the material of each logical volume is, roughly.
class Thicknesses {
 public:
  /// Both must outlive it.
  Thicknesses(Detector const& detector, Geometry const& geometry);

  /// The least side of its bounding box.
  double of_box(std::uint32_t volume) const;

  /// The same, or less for a hollow solid or the wall around a daughter: the median chord of some
  /// rays that enter it from outside.
  double by_rays(std::uint32_t volume) const;

 private:
  Detector const& detector_;
  Navigator navigator_;
  std::vector<Extent> extents_;  ///< of one placement of each volume
};

}  // namespace fluence::transport
