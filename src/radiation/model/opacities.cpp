#include "radiation/model/opacities.hpp"

#include <map>

#include "exec/reduce.hpp"
#include "radiation/material/kompaneets.hpp"
#include "radiation/problem/opacity_law.hpp"

namespace fluence::radiation {

FLUENCE_FUNCTION bool is_good(Opacity opacity) {
  return OpacityView::is_good(opacity.absorption) && OpacityView::is_good(opacity.scattering);
}

/// A zone's opacity in a group. A bad value is passed on as it is.
FLUENCE_FUNCTION Opacity opacity_in(StateView const& state, MaterialsView const& materials,
                                    std::uint32_t z, std::uint32_t group, double temperature) {
  // Absorption is held to this many mean free paths across a zone and during a step. Beyond that
  // it changes the answer by less than its inverse, and would drown the net emission in rounding.
  constexpr double opaque = 1e10;
  Cell const zone = state.domain.zones[z];
  MaterialView const& material = materials.materials[zone.material];
  MatterState const& matter = materials.state_of(z, zone);
  auto const value = [&](Span<double> given, OpacityView const& law) {
    return given.size > 0 ? given[z * state.groups + group]
                          : law(group, temperature, matter.density);
  };
  Opacity opacity{value(materials.given.absorption, material.absorption),
                  value(materials.given.scattering, material.scattering)};
  if (is_good(opacity)) {
    opacity.absorption = min(opacity.absorption, opaque * (1 / zone.width + state.time_opacity));
    // Any scattering that was given has Thomson's in it.
    double const thomson = kompaneets::thomson_cross_section * matter.electron_density;
    opacity.scattering =
        max(opacity.scattering, thomson - (material.absorption_is_total ? opacity.absorption : 0));
  }
  return opacity;
}

/// For each zone and group. `fault` gets the number of zones from the first bad one to the end.
struct EvaluateOpacities {
  StateView state;
  MaterialsView materials;
  Span<ZoneMeans> means;
  bool is_predicted;

  FLUENCE_FUNCTION void operator()(std::uint32_t i, double* fault) const {
    std::uint32_t const z = i / state.groups;
    std::uint32_t const group = i % state.groups;
    double const temperature = state.step > 0
                                   ? means[z].opacity_temperature
                                   : materials.state_of(z, state.domain.zones[z]).temperature;
    Opacity opacity = opacity_in(state, materials, z, group, temperature);
    if (is_predicted && !is_good(opacity)) {
      opacity = opacity_in(state, materials, z, group, means[z].temperature);
    }
    if (!is_good(opacity)) fault[0] = max<double>(fault[0], state.domain.zone_count - z);
    state.opacity[i] = opacity;
  }
};

/// For each zone: sums the fields of Opacities::Mismatch. Groups count by their flux.
struct SumOpacityMismatch {
  StateView state;
  MaterialsView materials;
  Span<ZoneMeans> means;

  FLUENCE_FUNCTION void operator()(std::uint32_t z, double* sums) const {
    Cell const zone = state.domain.zones[z];
    std::uint32_t const end = state.domain.zones[z + 1].first_corner;
    double exchanged = 0;
    for (std::uint32_t c = zone.first_corner; c < end; ++c) {
      double const gained =
          state.heat(state.zone_heat_law(z), state.temperature[c]).energy - state.old_energy[c];
      double const brightened =
          square(square(state.temperature[c])) - square(square(state.old_temperature[c]));
      exchanged +=
          state.domain.corners[c].volume * std::abs(gained + radiation_constant * brightened);
    }
    double all_flux = 0;
    double wrong_flux = 0;
    for (std::uint32_t g = 0; g < state.groups; ++g) {
      Opacity const used = state.opacity[z * state.groups + g];
      Opacity const right = opacity_in(state, materials, z, g, means[z].opacity_temperature);
      if (!is_good(right)) continue;  // the next step reports it
      double flux = 0;
      for (std::uint32_t c = zone.first_corner; c < end; ++c) {
        flux += std::abs(state.flux[c * state.groups + g]);
      }
      double const absorption = max(max(used.absorption, right.absorption), 1e-300);
      double const total = absorption + max(used.scattering, right.scattering);
      all_flux += flux;
      wrong_flux += flux * max(std::abs(used.absorption - right.absorption) / absorption,
                               std::abs(used.scattering - right.scattering) / total);
    }
    sums[0] += exchanged;
    if (all_flux > 0) sums[1] += exchanged * (wrong_flux / all_flux);
  }
};

/// For each block of zones, and group.
struct FindScatteringShares {
  static constexpr std::uint32_t block = 128;

  StateView state;
  Span<double> shares;
  double escape_rate;  ///< one over the mean chord of the mesh

  FLUENCE_FUNCTION void operator()(std::uint32_t i) const {
    std::uint32_t const first = i / state.groups * block;
    std::uint32_t const end = min(first + block, state.domain.zone_count);
    double share = 0;
    for (std::uint32_t z = first; z < end; ++z) {
      Opacity const opacity = state.opacity[z * state.groups + i % state.groups];
      if (opacity.scattering == 0) continue;
      share = max(share, opacity.scattering / (state.total(opacity) + escape_rate));
    }
    shares[i] = share;
  }
};

namespace {

/// `place` is an exec::Uploader, or an exec::Measurer.
template <class Place>
MaterialsView place_materials(Place& place, Model const& model) {
  Problem const& problem = model.problem;
  std::map<OpacityLaw const*, OpacityView> views;
  auto const view_of = [&](OpacityLaw const& law) {
    auto const [entry, is_new] = views.try_emplace(&law);
    if (is_new) entry->second = law.view(place);
    return entry->second;
  };
  std::vector<MaterialView> materials;
  materials.reserve(problem.materials.size());
  for (Material const& material : problem.materials) {
    materials.push_back({view_of(*material.absorption), view_of(*material.scattering), material,
                         material.absorption_is_total});
  }
  return {place(materials), {}};
}

bool predicts_opacities(Problem const& problem) {
  return problem.time && problem.time->controls_error();
}

std::size_t share_count(Model const& model) {
  std::size_t const block = FindScatteringShares::block;
  return (model.domain.zone_count() + block - 1) / block * model.problem.groups();
}

}  // namespace

Opacities::Opacities(Model const& model)
    : model_(model),
      materials_(place_materials(memory_, model)),
      shares_(memory_.zeros(share_count(model))) {
  upload_states();
}

void Opacities::upload_states() {
  materials_.zone_states = state_memory_.rewind()(model_.domain.own(model_.problem.zone_states));
}

std::size_t Opacities::bytes(Model const& model) {
  exec::Measurer measurer;
  place_materials(measurer, model);
  measurer(model.domain.own(model.problem.zone_states));
  measurer.zeros(share_count(model));
  return measurer.bytes;
}

void Opacities::set(StateView const& state, Span<ZoneMeans> zones) const {
  EvaluateOpacities const evaluate{state, materials_, zones, predicts_opacities(model_.problem)};
  auto const fault = static_cast<std::uint32_t>(
      exec::largest<1>("opacities", state.opacity.size, evaluate, state.scratch)[0]);
  if (fault > 0) check(state, zones, state.domain.zone_count - fault);
}

Opacities::Mismatch Opacities::mismatch(StateView const& state, Span<ZoneMeans> zones) const {
  auto const sums = exec::sum<2>("opacity mismatch", state.domain.zone_count,
                                 SumOpacityMismatch{state, materials_, zones}, state.scratch);
  return {sums[0], sums[1]};
}

/// Goes by the device's own values, since the host's could round to good ones.
void Opacities::check(StateView const& state, Span<ZoneMeans> zones, std::uint32_t zone) const {
  Material const& material = model_.problem.materials[model_.domain.zones[zone].material];
  ZoneMeans const means = exec::download(zones.subspan(zone, 1))[0];
  double const temperature =
      state.step == 0 ? model_.problem.state_of(model_.domain.mesh_zones[zone]).temperature
      : predicts_opacities(model_.problem) ? means.temperature
                                           : means.opacity_temperature;
  std::vector<Opacity> const found =
      exec::download(state.opacity.subspan(zone * state.groups, state.groups));
  for (std::uint32_t g = 0; g < state.groups; ++g) {
    material.absorption->check(g, temperature, found[g].absorption);
  }
  for (std::uint32_t g = 0; g < state.groups; ++g) {
    material.scattering->check(g, temperature, found[g].scattering);
  }
}

std::vector<double> Opacities::scattering_shares(StateView const& state) const {
  exec::launch("scattering shares", shares_.size,
               FindScatteringShares{state, shares_, 1 / (2 * model_.domain.escape_depth)});
  std::vector<double> const blocks = exec::download(shares_);
  std::vector<double> shares(state.groups);
  for (std::size_t i = 0; i < blocks.size(); ++i) {
    shares[i % state.groups] = max(shares[i % state.groups], blocks[i]);
  }
  return shares;
}

}  // namespace fluence::radiation
