#pragma once

#include "io/input.hpp"
#include "transport/geometry/detector.hpp"

namespace fluence::transport {

/// Reads the detector that [geometry] names, with the input's regions. Throws InputError.
Detector read_detector(io::Section const& input);

}  // namespace fluence::transport
