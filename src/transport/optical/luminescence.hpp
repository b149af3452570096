#pragma once

#include "transport/optical/curves.hpp"
#include "transport/optical/photon.hpp"

namespace fluence::transport {

/// A point of a spectrum, with the share of the light below it. As in Geant4, the light between two
/// points is spread evenly over their energies.
struct SpectrumPoint {
  float energy = 0;
  float share_below = 0;
};

/// Appends a spectrum's points; or none, if it has no light. One point alone is a line.
inline Slice add_spectrum(std::vector<SpectrumPoint>& table, OpticalCurve const& density) {
  auto const& [energies, values] = density;
  std::vector<double> sums{0};
  for (std::size_t i = 1; i < energies.size(); ++i) {
    sums.push_back(sums.back() + (values[i - 1] + values[i]) * (energies[i] - energies[i - 1]));
  }
  if (energies.size() == 1) sums.push_back(values[0]);
  if (sums.back() == 0) return {};
  std::vector<SpectrumPoint> points(sums.size());
  for (std::size_t i = 0; i < sums.size(); ++i) {
    points[i] = {static_cast<float>(energies[min(i, energies.size() - 1)]),
                 static_cast<float>(sums[i] / sums.back())};
  }
  return append(table, points);
}

/// Light from an excited material, whether a particle or a photon excited it. It is isotropic and
/// unpolarised.
struct Luminescence {
  Slice spectrum;
  float decay_time = 0;
  float rise_time = 0;
  bool has_fixed_delay = false;
  DetectedPhoton::Origin origin = DetectedPhoton::Origin::scintillation;

  FLUENCE_FUNCTION float share_below(Span<SpectrumPoint const> table, float energy) const {
    return convert<&SpectrumPoint::energy, &SpectrumPoint::share_below>(table, energy);
  }

  /// Completes a photon that has the place and the time of the excitation. Its energy is from the
  /// lowest `share` of the spectrum.
  FLUENCE_FUNCTION void emit(Span<SpectrumPoint const> table, float share, OpticalPhoton& photon,
                             Rng& rng) const {
    photon.energy =
        convert<&SpectrumPoint::share_below, &SpectrumPoint::energy>(table, share * rng.fraction());
    photon.direction = sample_isotropic(rng);
    photon.polarisation = deflect(photon.direction, 1, rng.angle());
    photon.origin = origin;
    photon.time += has_fixed_delay ? decay_time : decay_time * rng.exponential();
    // The density exp(-t / decay) (1 - exp(-t / rise)) is that of the sum of two delays.
    if (rise_time > 0) {
      photon.time += rise_time * decay_time / (rise_time + decay_time) * rng.exponential();
    }
  }

 private:
  template <float SpectrumPoint::*From, float SpectrumPoint::*To>
  FLUENCE_FUNCTION float convert(Span<SpectrumPoint const> table, float value) const {
    Span<SpectrumPoint const> const points = spectrum.of(table);
    std::uint32_t const index =
        last_not_above(value, points.size, [&](std::uint32_t i) { return points[i].*From; });
    SpectrumPoint const low = points[index];
    if (index + 1 == points.size || value <= low.*From) return low.*To;
    SpectrumPoint const high = points[index + 1];
    return interpolate(low.*To, high.*To, (value - low.*From) / (high.*From - low.*From));
  }
};

}  // namespace fluence::transport
