#include "radiation/temperature/matter.hpp"

#include "exec/reduce.hpp"
#include "radiation/temperature/local_solve.hpp"

namespace fluence::radiation {

struct UpdateEmission {
  StateView state;
  Span<double> lead;
  double source_per_lead;  ///< the solve starts from the stored flux less part of its lead

  FLUENCE_FUNCTION void operator()(std::uint32_t c) const {
    Cell const zone = state.domain.zones[state.domain.corners[c].zone];
    HeatLaw const& law = state.heat_law_of(c);
    Span<Opacity> const opacity = state.opacities_of(c);
    Span<double> const flux = state.flux.subspan(c * state.groups, state.groups);
    Span<double> const change = state.change.subspan(c * state.groups, state.groups);
    Span<double> const work = state.work.subspan(c * state.groups, state.groups);

    bool responds = false;
    double temperature = state.temperature[c];
    if (state.step > 0) {
      double const target = energy_before_emission(state, c);
      responds = target >= 0;
      auto const absorption = [&](std::uint32_t g) { return opacity[g].absorption; };
      double absorbs = 0;
      for (std::uint32_t g = 0; g < state.groups; ++g) absorbs += absorption(g);
      if (absorbs > 0) {
        temperature = solve_temperature(state, law, absorption, target, temperature);
      }
      state.temperature[c] = temperature;
    }

    // For now `change` holds each group's net emission, and `work` its slope in temperature.
    double const slope_temperature = max(temperature, least_slope_temperature);
    double const dimming = square(square(temperature / slope_temperature));
    PlanckSpectrum spectrum(state.group_cuts, slope_temperature);
    double net = 0;
    double slope = 0;
    for (std::uint32_t g = 0; g < state.groups; ++g) {
      Emission const emission = spectrum.next();
      net += change[g] = opacity[g].absorption * (dimming * emission.flux - flux[g]);
      slope += work[g] = opacity[g].absorption * emission.slope;
    }

    // In an opaque corner the net emission is a difference of near equals, and the temperature has
    // too few digits to fix it. A last Newton step, taken in the emission alone, makes it match
    // what the matter loses.
    double last_step = 0;
    state.kept[c] = 1;
    if (responds && slope > 0) {
      double const capacity = state.heat(law, slope_temperature).capacity;
      double gained = state.heat(law, temperature).energy - state.old_energy[c];
      for (double const gain : state.compton_of(c)) gained += state.step * gain;
      last_step = -(gained + state.step * net) / (capacity + state.step * slope);
      state.kept[c] = capacity / (capacity + state.step * slope);
    }

    for (std::uint32_t g = 0; g < state.groups; ++g) {
      double const total = state.total(opacity[g]);
      double source = state.source[zone.material * state.groups + g];
      if (state.zone_source.size > 0) {
        source += state.zone_source[state.domain.corners[c].zone * state.groups + g];
      }
      if (source_per_lead != 0) source += source_per_lead * lead[c * state.groups + g];
      if (state.compton.size > 0) source += state.compton[c * state.groups + g];
      double const surplus = (change[g] + work[g] * last_step) + source;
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
