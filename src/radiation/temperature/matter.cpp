#include "radiation/temperature/matter.hpp"

#include "exec/reduce.hpp"
#include "radiation/temperature/local_solve.hpp"

namespace fluence::radiation {

struct UpdateEmission {
  StateView state;
  Span<double> lead;
  double source_per_lead;  ///< the solve starts from the stored flux less part of its lead

  /// A step of Newton's method for a corner's energy balance.
  struct NewtonStep {
    double warming = 0;
    double kept = 1;
    bool is_last = false;  ///< so short that the emission and the heat are linear along it
  };

  /// If it `stores`, it leaves each group's net emission in `change`, and its slope in temperature
  /// in `work`.
  FLUENCE_FUNCTION NewtonStep linearise(std::uint32_t c, double temperature, bool responds,
                                        bool stores) const {
    Span<Opacity> const opacity = state.opacities_of(c);
    double const slope_temperature = max(temperature, least_slope_temperature);
    double const dimming = square(square(temperature / slope_temperature));
    PlanckSpectrum spectrum(state.group_cuts, slope_temperature);
    double const per_slope = 1 / spectrum.whole().slope;
    double net = 0;
    double slope = 0;
    for (std::uint32_t g = 0, at = c * state.groups; g < state.groups; ++g, ++at) {
      Emission const emission = spectrum.next();
      Emission const own{opacity[g].absorption * (dimming * emission.flux - state.flux[at]),
                         opacity[g].absorption * emission.slope};
      net += own.flux;
      slope += own.slope;
      if (!stores) continue;
      state.change[at] = own.flux;
      state.work[at] = own.slope;
      if (state.slope_shares.size == 0) continue;
      double const share = per_slope * emission.slope;
      state.slope_shares[at] = static_cast<float>(share > 1e-37 ? share : 0);
    }
    if (!responds || !(slope > 0)) return {};

    HeatLaw const& law = state.heat_law_of(c);
    Heat heat = state.heat(law, slope_temperature);
    if (temperature < slope_temperature) heat.energy = state.heat(law, temperature).energy;
    double gained = heat.energy - state.old_energy[c];
    for (double const gain : state.compton_of(c)) gained += state.step * gain;
    double const stiffness = heat.capacity + state.step * slope;
    NewtonStep step{-(gained + state.step * net) / stiffness, heat.capacity / stiffness};
    if (temperature == slope_temperature && std::abs(step.warming) < 3e-7 * temperature) {
      double const rise = state.heat(law, temperature + step.warming).energy - heat.energy;
      step.is_last = std::abs(rise - heat.capacity * step.warming) <= 1e-12 * heat.energy;
    }
    return step;
  }

  /// Between two sweeps a temperature mostly changes so little that a step or two find it. The
  /// others are found by a search that cannot fail.
  FLUENCE_FUNCTION NewtonStep find_temperature(std::uint32_t c) const {
    constexpr int most_steps = 5;
    Span<Opacity> const opacity = state.opacities_of(c);
    auto const absorption = [&](std::uint32_t g) { return opacity[g].absorption; };
    double absorbs = 0;
    for (std::uint32_t g = 0; g < state.groups; ++g) absorbs += absorption(g);
    double const target = state.step > 0 ? energy_before_emission(state, c) : -1;
    double temperature = state.temperature[c];
    bool is_found = state.step == 0 || !(absorbs > 0);
    // A GPU's scattered stores take longer than a spectrum, so it makes none while far off.
    bool is_near = !exec::launches_on_gpu || state.groups == 1;
    for (int steps = 1;; ++steps) {
      NewtonStep const step = linearise(c, temperature, target >= 0, is_found || is_near);
      if (is_found || (is_near && step.is_last)) {
        state.temperature[c] = is_found ? temperature : temperature + step.warming;
        return step;
      }
      is_near = is_near || std::abs(step.warming) < 3e-4 * temperature;
      is_found = steps == most_steps || step.warming == 0 ||
                 !(std::abs(step.warming) < 0.03 * temperature);
      temperature =
          is_found ? solve_temperature(state, state.heat_law_of(c), absorption, target, temperature)
                   : temperature + step.warming;
    }
  }

  FLUENCE_FUNCTION void operator()(std::uint32_t c) const {
    Cell const zone = state.domain.zones[state.domain.corners[c].zone];
    Span<Opacity> const opacity = state.opacities_of(c);
    Span<double> const flux = state.flux.subspan(c * state.groups, state.groups);
    Span<double> const change = state.change.subspan(c * state.groups, state.groups);
    Span<double> const work = state.work.subspan(c * state.groups, state.groups);

    // In an opaque corner the net emission is a difference of near equals, and the temperature has
    // too few digits to fix it. The last Newton step, taken in the emission itself, makes it match
    // what the matter loses.
    NewtonStep const last_step = find_temperature(c);
    state.kept[c] = last_step.kept;
    for (std::uint32_t g = 0; g < state.groups; ++g) {
      double const total = state.total(opacity[g]);
      double source = state.source[zone.material * state.groups + g];
      if (state.zone_source.size > 0) {
        source += state.zone_source[state.domain.corners[c].zone * state.groups + g];
      }
      if (source_per_lead != 0) source += source_per_lead * lead[c * state.groups + g];
      if (state.compton.size > 0) source += state.compton[c * state.groups + g];
      double const surplus = (change[g] + work[g] * last_step.warming) + source;
      work[g] = (surplus + (opacity[g].absorption + opacity[g].scattering) * flux[g]) / four_pi;
      change[g] =
          is_thick(zone, total) ? (surplus - state.time_opacity * flux[g]) / total : -flux[g];
    }
  }
};

struct SetTemperature {
  StateView state;
  Span<double> of_zones;

  FLUENCE_FUNCTION void operator()(std::uint32_t c) const {
    state.temperature[c] = of_zones[state.domain.corners[c].zone];
  }
};

struct SetEquilibriumFlux {
  StateView state;

  FLUENCE_FUNCTION void operator()(std::uint32_t c) const {
    PlanckSpectrum spectrum(state.group_cuts, state.temperature[c]);
    for (std::uint32_t g = 0; g < state.groups; ++g) {
      state.flux[c * state.groups + g] = spectrum.next().flux;
    }
  }
};

struct KeepState {
  StateView state;

  FLUENCE_FUNCTION void operator()(std::uint32_t c) const {
    state.old_temperature[c] = state.temperature[c];
    state.old_energy[c] = state.heat(state.heat_law_of(c), state.temperature[c]).energy;
  }
};

struct SumFloorEnergy {
  StateView state;

  FLUENCE_FUNCTION void operator()(std::uint32_t c, double* sums) const {
    sums[0] += state.domain.corners[c].volume * max(0.0, -energy_before_emission(state, c));
  }
};

void set_temperatures(StateView const& state, std::vector<double> const& of_zones) {
  // Each step sets the old energies afresh, so their room is free.
  Span<double> const table = state.old_energy.subspan(0, of_zones.size());
  exec::upload(table, of_zones);
  exec::launch("set_temperature", state.domain.corner_count, SetTemperature{state, table});
}

void set_equilibrium_flux(StateView const& state) {
  exec::launch("set_flux", state.domain.corner_count, SetEquilibriumFlux{state});
}

void keep_matter(StateView const& state) {
  exec::launch("keep_matter", state.domain.corner_count, KeepState{state});
}

void restore_matter(StateView const& state) {
  exec::Stream().copy(state.temperature.data, state.old_temperature.data, state.temperature.size);
}

void update_emission(StateView const& state, FluxExtrapolation const& extrapolation) {
  double const share = extrapolation.ratio / (1 + extrapolation.ratio);
  exec::launch("temperature", state.domain.corner_count,
               UpdateEmission{state, extrapolation.lead, -share * state.time_opacity});
}

double floor_energy(StateView const& state) {
  return exec::sum<1>("floor", state.domain.corner_count, SumFloorEnergy{state}, state.scratch)[0];
}

}  // namespace fluence::radiation
