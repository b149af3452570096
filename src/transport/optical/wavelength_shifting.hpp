#pragma once

#include "transport/optical/process.hpp"

namespace fluence::transport {

/// A dye absorbs the photon, and emits one of a lower energy; or a Poisson number of them, if the
/// material gives their mean. A material may have two dyes.
template <int Dye>
struct WavelengthShifting {
  Luminescence light;
  float mean_count = -1;  ///< negative for exactly one

  std::optional<OpticalCurve> read(MaterialOptics const& source) {
    auto const name = [](std::string const& stem) { return Dye == 1 ? stem : stem + "2"; };
    PropertyReader& properties = source.properties;
    std::optional const lengths = properties.curve(name("WLSABSLENGTH"), PropertyReader::length);
    std::optional const spectrum = properties.spectrum(name("WLSCOMPONENT"));
    std::optional const mean = properties.constant(name("WLSMEANNUMBERPHOTONS"), {0, 100});
    properties.constant(name("WLSTIMECONSTANT"), PropertyReader::time);
    if (!lengths || !spectrum) return lengths;
    double const delay =
        properties.needed(name("WLSTIMECONSTANT"), PropertyReader::time, name("WLSCOMPONENT"));
    light = {add_spectrum(source.spectra, *spectrum), static_cast<float>(delay), 0,
             source.options.fixed_shifter_delay,
             Dye == 1 ? DetectedPhoton::Origin::shifter : DetectedPhoton::Origin::second_shifter};
    mean_count = static_cast<float>(mean.value_or(-1));
    return lengths;
  }

  FLUENCE_FUNCTION OpticalOutcome interact(OpticalPhoton& /*photon*/, Rng& rng) const {
    if (light.spectrum.count == 0) return {OpticalOutcome::Fate::absorbed};
    double const count = mean_count < 0 ? 1 : sample_poisson(mean_count, rng);
    return {OpticalOutcome::Fate::absorbed, false, static_cast<std::uint32_t>(count), &light};
  }
};

}  // namespace fluence::transport
