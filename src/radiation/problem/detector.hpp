#pragma once

#include <string>
#include <utility>

#include "core/units.hpp"
#include "radiation/problem/isometry.hpp"

namespace fluence::radiation {

/// Pixels of one width, in cm.
struct PixelAxis {
  double start = 0;
  double width = 0;
  std::uint32_t count = 0;
};

/// A [[detector]]: it is far away, and so sees parallel rays. Its vectors are in the mesh's axes.
struct Detector {
  std::string name;
  Vec3 direction;  ///< of the light, towards the detector
  Vec3 right;
  Vec3 up;
  PixelAxis columns;                            ///< along `right`, from the origin
  PixelAxis rows;                               ///< along `up`
  std::pair<double, double> band{0, infinity};  ///< keV
  std::vector<Isometry> copies;                 ///< the mesh itself, and its images in its mirrors

  /// Whether a group counts in the image.
  bool sees(std::vector<double> const& bounds, std::size_t group) const {
    double const energy = bounds.empty() ? 0 : std::sqrt(bounds[group] * bounds[group + 1]);
    return energy >= band.first && energy <= band.second;
  }
};

}  // namespace fluence::radiation
