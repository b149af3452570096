#pragma once

#include "transport/optical/process.hpp"

namespace fluence::transport {

/// Scattering by grains, as a forward and a backward lobe of Henyey and Greenstein (Astrophys. J.
/// 93 (1941) 70).
struct MieScattering {
  float forward_cosine = 0;  ///< the mean in each lobe
  float backward_cosine = 0;
  float forward_share = 1;

  std::optional<OpticalCurve> read(MaterialOptics const& source) {
    PropertyReader& properties = source.properties;
    std::optional const lengths = properties.curve("MIEHG", PropertyReader::length);
    auto const constant = [&](char const* name, PropertyReader::Kind kind) {
      return static_cast<float>(lengths ? properties.needed(name, kind, "MIEHG")
                                        : properties.constant(name, kind).value_or(0));
    };
    forward_cosine = constant("MIEHG_FORWARD", {-1, 1});
    backward_cosine = constant("MIEHG_BACKWARD", {-1, 1});
    forward_share = constant("MIEHG_FORWARD_RATIO", PropertyReader::share);
    return lengths;
  }

  FLUENCE_FUNCTION OpticalOutcome interact(OpticalPhoton& photon, Rng& rng) const {
    bool const is_forward = rng.fraction() < forward_share;
    double const g = is_forward ? forward_cosine : -backward_cosine;
    double const u = rng.uniform();
    // The inverse of the distribution of 1 - cos, in a form that holds at g = 0 too.
    double const versine = 2 * u * square(1 - g) * (1 + g - g * u) / square(1 + g - 2 * g * u);
    photon.direction = deflect(photon.direction, min(versine, 2.0), rng.angle());
    photon.polarise(photon.polarisation, rng);
    return {};
  }
};

}  // namespace fluence::transport
