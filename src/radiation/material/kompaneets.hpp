#pragma once

#include "core/units.hpp"
#include "radiation/material/planck.hpp"

/// The Kompaneets equation on groups, as jumps of photons between neighbouring ones.
///
/// The two rates across a bound are in detailed balance with the groups' own Planck integrals, so a
/// black body at the matter's temperature does not change. That leaves one number for each bound,
/// which is chosen so that the photons of every group, of energy E, gain E (4 T - E) / m c^2 in a
/// collision on average. The heating is then Kompaneets's even where groups are wider than T.
namespace fluence::radiation::kompaneets {

inline constexpr double thomson_cross_section =
    8 * pi / 3 * electron_radius * electron_radius;  ///< cm^2
inline constexpr double electron_energy = electron_mass / units::kev;

struct Group {
  double energy = 0;  ///< keV: what each of its photons counts as having
  double modes = 0;   ///< its scalar flux when each mode holds one photon
};

inline Group group_between(double low, double high, bool is_first) {
  double const bottom = is_first ? 0 : low;
  return {std::sqrt(low * high), light_speed * radiation_constant * planck::normalisation / 4 *
                                     (square(high * high) - square(bottom * bottom))};
}

/// For the bound above each group but the last: the photons that cross it in a cm, for a unit of
/// scalar flux in the group that they leave, and without stimulated scattering.
struct Rates {
  Span<double> up;
  Span<double> down;
};

/// `opacity` is Thomson's, in 1/cm, and `cuts` are the bounds between the groups. `wien` is room
/// for a number for each group.
FLUENCE_FUNCTION void find_rates(Span<Group const> groups, Span<double const> cuts,
                                 double temperature, double opacity, Span<double> wien,
                                 Rates const& rates) {
  // The photons that each group would have in equilibrium, if scattering were not stimulated.
  PlanckSpectrum spectrum(cuts, temperature);
  for (std::uint32_t g = 0; g < groups.size; ++g) {
    double const black = spectrum.next().flux;
    wien[g] = black / (1 + black / groups[g].modes) / groups[g].energy;
  }
  auto const ratio = [&](std::uint32_t g) { return wien[g + 1] > 0 ? wien[g + 1] / wien[g] : 0; };
  auto const mean_gain = [&](std::uint32_t g) {
    return groups[g].energy * (4 * temperature - groups[g].energy);
  };

  // First, the energy that a photon gains by going up and loses by going down. The recurrence is
  // stable from either end to the groups where E = 4 T, and the two are blended there.
  std::uint32_t const last = groups.size - 1;
  std::uint32_t below = 0;
  for (; below < last && mean_gain(below) > 0; ++below) {
    rates.up[below] = mean_gain(below) + (below > 0 ? rates.down[below - 1] : 0);
    rates.down[below] = rates.up[below] / max(ratio(below), 1e-100);
  }
  double gain = 0;
  for (std::uint32_t g = last; g-- > 0;) {
    if (mean_gain(g + 1) > 0) break;
    double const loss = gain - mean_gain(g + 1);
    gain = loss * ratio(g);
    if (g >= below) {
      rates.up[g] = gain;
      rates.down[g] = loss;
      continue;
    }
    double const share =
        (4 * temperature - groups[g].energy) / (groups[g + 1].energy - groups[g].energy);
    rates.up[g] = interpolate(gain, rates.up[g], share);
    rates.down[g] = interpolate(loss, rates.down[g], share);
  }

  for (std::uint32_t g = 0; g < last; ++g) {
    double const scale = opacity / (electron_energy * (groups[g + 1].energy - groups[g].energy));
    rates.up[g] *= scale / groups[g].energy;
    rates.down[g] *= scale / groups[g + 1].energy;
  }
}

/// The photons that cross a bound, less those that come back, and the sizes of the slopes of that
/// in what lies on its two sides.
struct Current {
  double net = 0;
  double by_from = 0;
  double by_to = 0;
};

/// For the photons in a mode on each side, and rates such that `forward` is at least `backward`.
///
/// Stimulated scattering would make it forward from (1 + to) - backward to (1 + from), and that
/// oscillates from group to group where modes are crowded. This has the same zeros, but takes the
/// stimulation from upwind, so that it only rises with `from` and only falls with `to`.
FLUENCE_FUNCTION Current downwind_current(double forward, double backward, double from, double to) {
  if (forward == 0) return {};
  double const drift = 1 - backward / forward;
  double const stimulation = 1 + drift * max(from, 0.0);
  double const saturation = 1 / (1 + drift * max(to, 0.0));
  double const excess = forward * from - backward * to * saturation;
  return {stimulation * excess, stimulation * forward + (from > 0 ? drift * excess : 0),
          stimulation * backward * square(saturation)};
}

/// Upwards through the bound above a group, with its slopes in the scalar fluxes.
FLUENCE_FUNCTION Current rising_current(Span<Group const> groups, Rates const& rates,
                                        Span<double> flux, std::uint32_t g) {
  double const lower = groups[g].modes;
  double const upper = groups[g + 1].modes;
  double const up = rates.up[g] * lower;
  double const down = rates.down[g] * upper;
  if (up > down) {
    Current const rising = downwind_current(up, down, flux[g] / lower, flux[g + 1] / upper);
    return {rising.net, rising.by_from / lower, rising.by_to / upper};
  }
  Current const falling = downwind_current(down, up, flux[g + 1] / upper, flux[g] / lower);
  return {-falling.net, falling.by_to / lower, falling.by_from / upper};
}

/// Fills in the power that each group gains, in GJ/cm^3/ns, and returns their sum. Each rate then
/// gives way to the slope of its bound's current.
FLUENCE_FUNCTION double find_gains(Span<Group const> groups, Rates const& rates, Span<double> flux,
                                   Span<double> gains) {
  double sum = 0;
  double from_below = 0;
  for (std::uint32_t g = 0; g < groups.size; ++g) {
    Current const rising = g + 1 < groups.size ? rising_current(groups, rates, flux, g) : Current{};
    sum += gains[g] = groups[g].energy * (from_below - rising.net);
    from_below = rising.net;
    rates.up[g] = rising.by_from;
    rates.down[g] = rising.by_to;
  }
  return sum;
}

}  // namespace fluence::radiation::kompaneets
