#pragma once

#include <vector>

#include "transport/geometry/detector.hpp"

namespace fluence::transport {

/// For each group of indices in Detector::volumes, the space (cm^3) that all their placed copies
/// take, less their daughters. It comes from formulae for the simplest solids, and else from the
/// quadrature of `voxel_masses`.
std::vector<double> cubic_volumes(Detector const& detector,
                                  std::vector<std::vector<std::uint32_t>> const& groups);

}  // namespace fluence::transport
