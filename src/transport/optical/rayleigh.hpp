#pragma once

#include "transport/optical/process.hpp"

namespace fluence::transport {

/// Scattering by fluctuations in density, which radiate as dipoles along the photon's polarisation.
struct OpticalRayleigh {
  /// Without RAYLEIGH, the length follows from the compressibility by the formula of Einstein and
  /// Smoluchowski. Geant4 knows that of a material named "Water", and takes it to be at 10 C.
  static std::optional<OpticalCurve> read(MaterialOptics const& source) {
    constexpr double cubic_mm = units::mm * units::mm * units::mm;
    PropertyReader& properties = source.properties;
    std::optional given = properties.curve("RAYLEIGH", PropertyReader::length);
    double const scale = properties.constant("RS_SCALE_FACTOR", PropertyReader::amount).value_or(1);
    double compressibility =
        properties.constant("ISOTHERMAL_COMPRESSIBILITY", {.unit = cubic_mm}).value_or(0);
    double temperature = source.material.temperature;
    if (source.material.name == "Water") {
      compressibility = 7.658e-14 * cubic_mm / units::mev;
      temperature = 283.15;
    }
    if (given || !source.index || !source.options.derives_rayleigh) return given;

    OpticalCurve lengths = *source.index;
    for (std::size_t i = 0; i < lengths.values.size(); ++i) {
      double const n2 = square(lengths.values[i]);
      double const wavenumber = lengths.energies[i] / hbar_c;
      double const rate = scale * compressibility * temperature * units::kelvin / (6 * pi) *
                          square(square(wavenumber) * (n2 - 1) * (n2 + 2) / 3);
      lengths.values[i] = 1 / max(rate, 1e-30);
    }
    return compressibility > 0 ? std::optional(lengths) : std::nullopt;
  }

  /// The cosine c of the angle from the dipole has the density 1 - c^2, as has the median of three
  /// uniform numbers.
  FLUENCE_FUNCTION static OpticalOutcome interact(OpticalPhoton& photon, Rng& rng) {
    float const first = rng.fraction();
    float const second = rng.fraction();
    float const median = clamp(rng.fraction(), min(first, second), max(first, second));
    photon.direction = deflect(photon.polarisation, 2 * median, rng.angle());
    photon.polarise(photon.polarisation, rng);
    return {};
  }
};

}  // namespace fluence::transport
