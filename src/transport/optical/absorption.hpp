#pragma once

#include "transport/optical/process.hpp"

namespace fluence::transport {

/// The material takes the photon, and gives nothing back.
struct OpticalAbsorption {
  static std::optional<OpticalCurve> read(MaterialOptics const& source) {
    return source.properties.curve("ABSLENGTH", PropertyReader::length);
  }

  FLUENCE_FUNCTION static OpticalOutcome interact(OpticalPhoton& /*photon*/, Rng& /*rng*/) {
    return {OpticalOutcome::Fate::absorbed, true};
  }
};

}  // namespace fluence::transport
