#include "radiation/coupling/zone_kernels.hpp"

#include "exec/reduce.hpp"
#include "radiation/time/zone_change.hpp"

namespace fluence::radiation {

FLUENCE_FUNCTION double volume_of_zone(DomainView const& domain, std::uint32_t z) {
  double volume = 0;
  for (auto c = domain.zones[z].first_corner; c < domain.zones[z + 1].first_corner; ++c) {
    volume += domain.corners[c].volume;
  }
  return volume;
}

/// `fault` gets the number of values from the first bad one to the end.
struct FindOutOfRange {
  Span<double> values;
  double highest;

  FLUENCE_FUNCTION void operator()(std::uint32_t i, double* fault) const {
    if (!(values[i] >= 0 && values[i] <= highest))
      fault[0] = max<double>(fault[0], values.size - i);
  }
};

std::optional<std::uint32_t> first_out_of_range(StateView const& state, Span<double> values,
                                                double highest) {
  auto const fault = static_cast<std::uint32_t>(exec::largest<1>(
      "check_range", values.size, FindOutOfRange{values, highest}, state.scratch)[0]);
  if (fault == 0) return std::nullopt;
  return values.size - fault;
}

struct FindDifference {
  Span<double> first;
  Span<double> second;

  FLUENCE_FUNCTION void operator()(std::uint32_t i, double* found) const {
    if (first[i] != second[i]) found[0] = 1;
  }
};

bool differ(StateView const& state, Span<double> first, Span<double> second) {
  return exec::largest<1>("compare", first.size, FindDifference{first, second}, state.scratch)[0] >
         0;
}

struct PickMeans {
  Span<ZoneMeans> means;
  ZoneMean member;
  Span<double> values;

  FLUENCE_FUNCTION void operator()(std::uint32_t z) const {
    values[z] = member == ZoneMean::temperature       ? means[z].temperature
                : member == ZoneMean::material_energy ? means[z].material_energy
                                                      : means[z].radiation_energy;
  }
};

void pick_means(Span<ZoneMeans> means, ZoneMean member, Span<double> values) {
  exec::launch("pick_means", means.size, PickMeans{means, member, values});
}

struct FindEnergyGained {
  DomainView domain;
  Span<ZoneMeans> before;
  Span<ZoneMeans> after;
  Span<double> energies;

  FLUENCE_FUNCTION void operator()(std::uint32_t z) const {
    energies[z] =
        volume_of_zone(domain, z) * (after[z].material_energy - before[z].material_energy);
  }
};

void find_energy_gained(StateView const& state, Span<ZoneMeans> before, Span<ZoneMeans> after,
                        Span<double> energies) {
  exec::launch("energy_gained", after.size,
               FindEnergyGained{state.domain, before, after, energies});
}

struct FindHottest {
  Span<ZoneMeans> means;

  FLUENCE_FUNCTION void operator()(std::uint32_t z, double* hottest) const {
    hottest[0] = max(hottest[0], higher_temperature(means[z]));
  }
};

struct FindLargestChange {
  Span<ZoneMeans> before;
  Span<ZoneMeans> after;
  double hottest;

  FLUENCE_FUNCTION void operator()(std::uint32_t z, double* largest) const {
    largest[0] = max(largest[0], relative_change(before[z], after[z], hottest));
  }
};

double find_largest_change(StateView const& state, Span<ZoneMeans> before, Span<ZoneMeans> after,
                           parallel::World const& world) {
  std::array hottest = exec::largest<1>("hottest", after.size, FindHottest{after}, state.scratch);
  world.largest(hottest);
  if (hottest[0] == 0) return 0;
  std::array change = exec::largest<1>("zone_change", after.size,
                                       FindLargestChange{before, after, hottest[0]}, state.scratch);
  world.largest(change);
  return change[0];
}

struct MoveTemperatures {
  StateView state;
  Span<double> present;
  Span<double> wanted;

  FLUENCE_FUNCTION void operator()(std::uint32_t c) const {
    std::uint32_t const z = state.domain.corners[c].zone;
    double& temperature = state.temperature[c];
    temperature = wanted[z] < present[z] ? temperature * (wanted[z] / present[z])
                                         : temperature + (wanted[z] - present[z]);
  }
};

void move_temperatures(StateView const& state, Span<double> present, Span<double> wanted) {
  exec::launch("move_temperatures", state.domain.corner_count,
               MoveTemperatures{state, present, wanted});
}

/// For each zone and group.
struct PlanSpectra {
  Span<double> present;
  Span<double> wanted;
  FluxChange change;

  FLUENCE_FUNCTION void operator()(std::uint32_t i) const {
    change.factors[i] = wanted[i] < present[i] ? wanted[i] / present[i] : 1;
    change.additions[i] = light_speed * max(wanted[i] - present[i], 0.0);
  }
};

void plan_spectra(Span<double> present, Span<double> wanted, FluxChange const& change) {
  exec::launch("plan_spectra", present.size, PlanSpectra{present, wanted, change});
}

struct PlanEnergies {
  StateView state;
  Span<double> present;
  Span<double> wanted;
  FluxChange change;

  FLUENCE_FUNCTION void operator()(std::uint32_t z) const {
    PlanckSpectrum before(state.group_cuts, radiation_temperature(present[z]));
    PlanckSpectrum after(state.group_cuts, radiation_temperature(wanted[z]));
    for (std::uint32_t i = z * state.groups; i < (z + 1) * state.groups; ++i) {
      change.factors[i] = wanted[z] < present[z] ? wanted[z] / present[z] : 1;
      change.additions[i] = max(after.next().flux - before.next().flux, 0.0);
    }
  }
};

void plan_energies(StateView const& state, Span<double> present, Span<double> wanted,
                   FluxChange const& change) {
  exec::launch("plan_energies", present.size, PlanEnergies{state, present, wanted, change});
}

struct SetIsotropicMoments {
  DomainView domain;
  Span<ZoneMeans> means;
  Span<FluxMoments> moments;

  FLUENCE_FUNCTION void operator()(std::uint32_t z) const {
    moments[z] = {};
    for (int j = 0; j < 3; ++j) {
      moments[z].second[j][j] =
          volume_of_zone(domain, z) * light_speed * means[z].radiation_energy / 3;
    }
  }
};

void set_isotropic_moments(StateView const& state, Span<ZoneMeans> means,
                           Span<FluxMoments> moments) {
  exec::launch("isotropic_moments", means.size, SetIsotropicMoments{state.domain, means, moments});
}

struct UnfoldMoments {
  int dimensions;
  Span<FluxMoments> moments;

  FLUENCE_FUNCTION void operator()(std::uint32_t z) const {
    FluxMoments& own = moments[z];
    for (int k = dimensions; k < 3; ++k) {
      own.first[k] = own.collided[k] = 0;
      for (int j = 0; j < k; ++j) own.second[j][k] = 0;
    }
    if (dimensions == 1)
      own.second[1][1] = own.second[2][2] = (own.second[1][1] + own.second[2][2]) / 2;
  }
};

void unfold_moments(int dimensions, Span<FluxMoments> moments) {
  if (dimensions < 3)
    exec::launch("unfold_moments", moments.size, UnfoldMoments{dimensions, moments});
}

struct FindFluxes {
  DomainView domain;
  Span<FluxMoments> moments;
  Span<double> fluxes;

  FLUENCE_FUNCTION void operator()(std::uint32_t z) const {
    double const volume = volume_of_zone(domain, z);
    for (int j = 0; j < 3; ++j) fluxes[3 * z + j] = moments[z].first[j] / volume;
  }
};

void find_fluxes(StateView const& state, Span<FluxMoments> moments, Span<double> fluxes) {
  exec::launch("zone_fluxes", moments.size, FindFluxes{state.domain, moments, fluxes});
}

struct FindPressures {
  DomainView domain;
  Span<FluxMoments> moments;
  Span<double> pressures;

  FLUENCE_FUNCTION void operator()(std::uint32_t z) const {
    double const scale = light_speed * volume_of_zone(domain, z);
    for (int j = 0; j < 3; ++j) {
      for (int k = 0; k < 3; ++k) {
        pressures[9 * z + 3 * j + k] = moments[z].second[min(j, k)][max(j, k)] / scale;
      }
    }
  }
};

void find_pressures(StateView const& state, Span<FluxMoments> moments, Span<double> pressures) {
  exec::launch("zone_pressures", moments.size, FindPressures{state.domain, moments, pressures});
}

/// For each zone and axis.
struct AddImpulses {
  Span<FluxMoments> moments;
  double old_time;
  double new_time;
  Span<double> forces;
  Span<double> momenta;

  FLUENCE_FUNCTION void operator()(std::uint32_t i) const {
    constexpr double gigajoule = 0.01;  // g cm^2/ns^2
    double const force = gigajoule * moments[i / 3].collided[i % 3] / light_speed;
    momenta[i] += old_time * forces[i] + new_time * force;
    forces[i] = force;
  }
};

void add_impulses(Span<FluxMoments> moments, double old_time, double new_time, Span<double> forces,
                  Span<double> momenta) {
  exec::launch("add_impulses", forces.size,
               AddImpulses{moments, old_time, new_time, forces, momenta});
}

}  // namespace fluence::radiation
