#pragma once

#include "radiation/diagnostics/emitters.hpp"

namespace fluence::radiation {

struct DetectorView {
  std::vector<double> image;     ///< by row and column, in the detector's band: GJ/cm^2/ns/sr
  std::vector<double> spectrum;  ///< by group, over the whole image: GJ/ns/sr
};

/// Integrates the source along each pixel's ray, as if light took no time. All ranks call this
/// together, and only the root gets a view.
DetectorView trace_rays(Detector const& detector, Emitters const& emitters, Model const& model,
                        parallel::World const& world);

}  // namespace fluence::radiation
