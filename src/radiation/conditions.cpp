#include "radiation/conditions.hpp"

#include <fmt/format.h>

#include <array>

namespace fluence::radiation {

namespace {

/// Absorption is held to this many mean free paths across a zone and during a step. Beyond that it
/// changes the answer by less than its inverse, and would drown the net emission in rounding.
constexpr double opaque = 1e10;

}  // namespace

Conditions::Conditions(Model const& model, State const& state)
    : model_(model),
      state_(state),
      opacities_(state.view().opacity.size),
      volumes_(model.problem.materials.size()),
      exposures_(model.problem.boundaries.size()) {
  Domain const& domain = model.domain;
  for (std::uint32_t c = 0; c < domain.corner_count(); ++c) {
    volumes_[domain.zones[domain.corners[c].zone].material] += domain.corners[c].volume;
  }
  for (std::size_t i = domain.lagged_count; i < domain.borders.size(); ++i) {
    Vec3 const area = domain.sides[domain.borders[i].side].outer;
    double exposure = 0;
    for (auto const& [direction, weight] : model.problem.quadrature) {
      exposure += weight * max(0.0, -dot(direction, area));
    }
    exposures_[domain.borders[i].kind] += exposure;
  }
}

std::size_t Conditions::bytes(Model const&) { return 0; }

std::vector<double> Conditions::set_opacities(StateView const& state, Span<ZoneMeans> means) {
  std::vector<ZoneMeans> const zones = exec::download(means);
  std::vector<double> absorption(state.groups);
  std::vector<double> scattering(state.groups);
  std::vector<double> shares(state.groups);
  for (std::size_t z = 0; z < zones.size(); ++z) {
    Material const& material = model_.problem.materials[model_.domain.zones[z].material];
    double const temperature = state.step > 0 ? zones[z].opacity_temperature : material.temperature;
    material.absorption(temperature, absorption);
    material.scattering(temperature, scattering);
    double const most = opaque * (1 / model_.domain.zones[z].width + state.time_opacity);
    for (std::size_t g = 0; g < state.groups; ++g) {
      Opacity const opacity{min(absorption[g], most), scattering[g]};
      opacities_[z * state.groups + g] = opacity;
      if (scattering[g] > 0) shares[g] = max(shares[g], scattering[g] / state.total(opacity));
    }
  }
  exec::upload(state.opacity, opacities_);
  state_.world().largest(shares);
  return shares;
}

Conditions::Power Conditions::set_drive(double start, double end, bool is_first) const {
  Problem const& problem = model_.problem;
  StateView const& state = state_.view();
  std::size_t const groups = state.groups;
  std::vector<double> const cuts = group_cuts(problem);
  std::array<double, 2> power{};

  std::vector<double> sources(state.source.size);
  for (std::size_t m = 0; m < problem.materials.size(); ++m) {
    std::span const source = std::span(sources).subspan(m * groups, groups);
    problem.materials[m].source(start, end, source);
    for (double const part : source) power[0] += volumes_[m] * part;
    if (!is_first) continue;
    PlanckSpectrum spectrum(InPlace{}(cuts), problem.materials[m].radiation_temperature);
    for (double& part : source) part += state.time_opacity * spectrum.next().flux;
  }
  exec::upload(state.source, sources);

  std::vector<double> incoming(state.incoming.size);
  for (std::size_t b = 0; b < problem.boundaries.size(); ++b) {
    if (problem.boundaries[b].reflects) continue;
    PlanckSpectrum spectrum(InPlace{}(cuts), problem.boundaries[b].temperature(end));
    for (std::size_t g = 0; g < groups; ++g) {
      incoming[b * groups + g] = spectrum.next().flux / four_pi;
      power[1] += exposures_[b] * incoming[b * groups + g];
    }
  }
  exec::upload(state.incoming, incoming);

  state_.world().sum(power);
  return {power[0], power[1]};
}

void Conditions::check_temperatures(std::vector<ZoneMeans> const& zones) const {
  for (std::size_t z = 0; z < zones.size(); ++z) {
    std::uint32_t const material = model_.domain.zones[z].material;
    double const hottest = model_.problem.heat.hottest(material);
    if (zones[z].temperature <= hottest) continue;
    throw InputError(model_.problem.materials[material].heat_capacity_at,
                     fmt::format("the heat capacity is negative or not a number above {:.6g} keV, "
                                 "and a zone has reached {:.6g} keV",
                                 hottest, zones[z].temperature),
                     "give one that holds at that temperature");
  }
}

}  // namespace fluence::radiation
