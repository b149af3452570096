#pragma once

#include "radiation/state/view.hpp"

namespace fluence::radiation {

/// Slopes are taken at no less than this temperature, in keV. At zero, the heat capacity and the
/// slope of the emission may both vanish, while their ratio does not.
inline constexpr double least_slope_temperature = 1e-12;

/// The energy that a corner's matter would have at the end of the step if it emitted nothing.
FLUENCE_FUNCTION double energy_before_emission(StateView const& state, std::uint32_t c) {
  Span<Opacity> const opacity = state.opacities_of(c);
  double absorbed = 0;
  for (std::uint32_t g = 0; g < state.groups; ++g) {
    absorbed += opacity[g].absorption * state.flux[c * state.groups + g];
  }
  for (double const gain : state.compton_of(c)) absorbed -= gain;
  return state.old_energy[c] + state.step * absorbed;
}

/// The temperature at which a corner's matter holds, and emits during the step, `target` GJ/cm^3:
///
///     e(T) + step sum_g opacity(g) B_g(T) = target.
///
/// The left side only rises, so Newton's method is kept inside a shrinking bracket. `heat_at` gives
/// e and its slope.
template <class HeatAt, class GroupOpacity>
FLUENCE_FUNCTION double solve_temperature_by(StateView const& state, HeatAt const& heat_at,
                                             GroupOpacity const& opacity, double target,
                                             double guess) {
  constexpr double coldest = 1e-60;
  constexpr double hottest = 1e30;
  if (target <= 0) return 0;
  double low = 0;
  double high = infinity;
  double temperature = guess > 0 ? guess : least_slope_temperature;
  for (int iteration = 0; iteration < 200; ++iteration) {
    auto [energy, slope] = heat_at(temperature);
    PlanckSpectrum spectrum(state.group_cuts, temperature);
    for (std::uint32_t g = 0; g < state.groups; ++g) {
      Emission const emission = spectrum.next();
      energy += state.step * opacity(g) * emission.flux;
      slope += state.step * opacity(g) * emission.slope;
    }
    if (energy == target) break;
    (energy < target ? low : high) = temperature;

    // Far from the root, a step in the logarithms suits the power laws that both terms are near.
    double next = std::abs(target - energy) < 0.01 * energy
                      ? temperature + (target - energy) / slope
                      : temperature * std::pow(target / energy, energy / (temperature * slope));
    if (std::abs(next - temperature) < 1e-9 * temperature) return next;
    if (!(next > low && next < high)) {
      next = low == 0 ? high / 1024 : high > hottest ? low * 1024 : std::sqrt(low * high);
    }
    temperature = clamp(next, 1e-12 * temperature, 1e12 * temperature);
    if (temperature < coldest) return 0;
    if (temperature > hottest) return hottest;
  }
  return temperature;
}

template <class GroupOpacity>
FLUENCE_FUNCTION double solve_temperature(StateView const& state, HeatLaw const& law,
                                          GroupOpacity const& opacity, double target,
                                          double guess) {
  auto const heat_at = [&](double temperature) { return state.heat(law, temperature); };
  return solve_temperature_by(state, heat_at, opacity, target, guess);
}

}  // namespace fluence::radiation
