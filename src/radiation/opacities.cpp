#include "radiation/opacities.hpp"

#include <map>

#include "exec/reduce.hpp"
#include "radiation/problem/opacity_law.hpp"

namespace fluence::radiation {

/// For each zone and group. `fault` gets the number of zones from the first bad one to the end.
struct EvaluateOpacities {
  /// Absorption is held to this many mean free paths across a zone and during a step. Beyond that
  /// it changes the answer by less than its inverse, and would drown the net emission in rounding.
  static constexpr double opaque = 1e10;

  StateView state;
  Span<MaterialView const> materials;
  Span<ZoneMeans> means;

  FLUENCE_FUNCTION void operator()(std::uint32_t i, double* fault) const {
    std::uint32_t const z = i / state.groups;
    std::uint32_t const group = i % state.groups;
    Cell const zone = state.domain.zones[z];
    MaterialView const& material = materials[zone.material];
    double const temperature = state.step > 0 ? means[z].opacity_temperature : material.temperature;
    Opacity opacity{material.absorption(group, temperature),
                    material.scattering(group, temperature)};
    if (OpacityView::is_good(opacity.absorption) && OpacityView::is_good(opacity.scattering)) {
      opacity.absorption = min(opacity.absorption, opaque * (1 / zone.width + state.time_opacity));
    } else {
      fault[0] = max<double>(fault[0], state.domain.zone_count - z);
    }
    state.opacity[i] = opacity;
  }
};

/// For each block of zones, and group.
struct FindScatteringShares {
  static constexpr std::uint32_t block = 128;

  StateView state;
  Span<double> shares;

  FLUENCE_FUNCTION void operator()(std::uint32_t i) const {
    std::uint32_t const first = i / state.groups * block;
    std::uint32_t const end = min(first + block, state.domain.zone_count);
    double share = 0;
    for (std::uint32_t z = first; z < end; ++z) {
      Opacity const opacity = state.opacity[z * state.groups + i % state.groups];
      if (opacity.scattering > 0) share = max(share, opacity.scattering / state.total(opacity));
    }
    shares[i] = share;
  }
};

namespace {

/// `place` is an exec::Uploader, or an exec::Measurer.
template <class Place>
Span<MaterialView const> place_materials(Place& place, Problem const& problem) {
  std::map<OpacityLaw const*, OpacityView> views;
  auto const view_of = [&](OpacityLaw const& law) {
    auto const [entry, is_new] = views.try_emplace(&law);
    if (is_new) entry->second = law.view(place);
    return entry->second;
  };
  std::vector<MaterialView> materials;
  materials.reserve(problem.materials.size());
  for (Material const& material : problem.materials) {
    materials.push_back(
        {view_of(*material.absorption), view_of(*material.scattering), material.temperature});
  }
  return place(materials);
}

std::size_t share_count(Model const& model) {
  std::size_t const block = FindScatteringShares::block;
  return (model.domain.zone_count() + block - 1) / block * model.problem.groups();
}

}  // namespace

Opacities::Opacities(Model const& model)
    : model_(model),
      materials_(place_materials(memory_, model.problem)),
      shares_(memory_.zeros(share_count(model))) {}

std::size_t Opacities::bytes(Model const& model) {
  exec::Measurer measurer;
  place_materials(measurer, model.problem);
  measurer.zeros(share_count(model));
  return measurer.bytes;
}

void Opacities::set(StateView const& state, Span<ZoneMeans> zones) const {
  auto const fault = static_cast<std::uint32_t>(
      exec::largest<1>("opacities", state.opacity.size, EvaluateOpacities{state, materials_, zones},
                       state.scratch)[0]);
  if (fault > 0) check(state, zones, state.domain.zone_count - fault);
}

/// Goes by the device's own values, since the host's could round to good ones.
void Opacities::check(StateView const& state, Span<ZoneMeans> zones, std::uint32_t zone) const {
  Material const& material = model_.problem.materials[model_.domain.zones[zone].material];
  double const temperature = state.step > 0
                                 ? exec::download(zones.subspan(zone, 1))[0].opacity_temperature
                                 : material.temperature;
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
  exec::launch("scattering shares", shares_.size, FindScatteringShares{state, shares_});
  std::vector<double> const blocks = exec::download(shares_);
  std::vector<double> shares(state.groups);
  for (std::size_t i = 0; i < blocks.size(); ++i) {
    shares[i % state.groups] = max(shares[i % state.groups], blocks[i]);
  }
  return shares;
}

}  // namespace fluence::radiation
