#include "radiation/coupling/zone_matter.hpp"

#include "radiation/problem/material_builder.hpp"
#include "radiation/problem/opacity_law.hpp"

namespace fluence::radiation {

MatterEditor::MatterEditor(Problem& problem, Domain const& domain)
    : problem_(problem), domain_(domain), laws_(problem.heat) {
  if (!problem.has_compton()) return;
  for (std::uint32_t const z : domain.mesh_zones) {
    MatterState const& state = problem.state_of(z);
    electrons_per_gram_.push_back(state.density > 0 ? state.electron_density / state.density : 0);
  }
}

ZoneMatter MatterEditor::matter() const {
  return {problem_.varies_by_zone, problem_.zone_states, problem_.zone_heat, has_given_capacities_};
}

ZoneMatter MatterEditor::by_zone() const {
  ZoneMatter matter{true, {}, {}, has_given_capacities_};
  matter.states.reserve(problem_.mesh.zones.size());
  matter.heat.reserve(problem_.mesh.zones.size());
  for (std::size_t z = 0; z < problem_.mesh.zones.size(); ++z) {
    matter.states.push_back(problem_.state_of(z));
    matter.heat.push_back(problem_.heat_law_of(z));
  }
  return matter;
}

ZoneMatter MatterEditor::with_densities(std::vector<double> const& densities) {
  ZoneMatter matter = by_zone();
  for (std::size_t i = 0; i < densities.size(); ++i) {
    std::uint32_t const z = domain_.mesh_zones[i];
    double const density = densities[i];
    if (density == matter.states[z].density) continue;
    Material const& material = problem_.materials[problem_.zone_material[z]];
    for (OpacityLaw const* const law : {material.absorption.get(), material.scattering.get()}) {
      check_density(density, law->densities(), law->input(), law->key());
    }
    matter.states[z].density = density;
    if (!electrons_per_gram_.empty() && electrons_per_gram_[i] > 0) {
      matter.states[z].electron_density = electrons_per_gram_[i] * density;
    }
    HeatCapacity const* const capacity = material.heat_capacity.get();
    if (capacity == nullptr || has_given_capacities_) continue;
    std::vector<double> const& table = capacity->densities;
    check_density(density, table, capacity->input, capacity->key);
    matter.heat[z] = laws_.interpolated(capacity, density, table.empty() ? 0 : table.front(),
                                        table.empty() ? infinity : table.back());
  }
  return matter;
}

ZoneMatter MatterEditor::with_capacities(std::vector<double> const& capacities) {
  if (!unit_curve_) {
    unit_curve_ = problem_.heat.curves();
    problem_.heat.add([](double) { return 1.0; });
  }
  ZoneMatter matter = by_zone();
  matter.has_given_capacities = true;
  for (std::size_t i = 0; i < capacities.size(); ++i) {
    matter.heat[domain_.mesh_zones[i]] = {.curve = *unit_curve_, .weight = capacities[i]};
  }
  return matter;
}

void MatterEditor::set(ZoneMatter matter) {
  problem_.varies_by_zone = matter.varies_by_zone;
  problem_.zone_states = std::move(matter.states);
  problem_.zone_heat = std::move(matter.heat);
  has_given_capacities_ = matter.has_given_capacities;
}

}  // namespace fluence::radiation
