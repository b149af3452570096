#include "radiation/model/conditions.hpp"

#include <fmt/format.h>

#include <array>

#include "radiation/problem/waveform.hpp"

namespace fluence::radiation {
namespace {

double mean_fourth_power(Boundary const& wall, Interval step) {
  return mean_of([&](double time) { return square(square(wall.temperature(time))); }, step);
}

/// The temperature that a wall has throughout a step.
double wall_temperature(Problem const& problem, Boundary const& wall, Interval step) {
  if (!problem.time || !problem.time->controls_error()) return wall.temperature(step.end);
  return std::sqrt(std::sqrt(mean_fourth_power(wall, step)));
}

}  // namespace

Conditions::Conditions(Model const& model, State const& state)
    : model_(model),
      state_(state),
      opacities_(model),
      volumes_(model.problem.materials.size()),
      exposures_(model.problem.boundaries.size()) {
  Domain const& domain = model.domain;
  for (std::uint32_t c = 0; c < domain.corner_count(); ++c) {
    volumes_[domain.zones[domain.corners[c].zone].material] += domain.corners[c].volume;
  }
  for (std::size_t i = domain.closed_count; i < domain.borders.size(); ++i) {
    exposures_[domain.borders[i].kind] += pi * domain.sides[domain.borders[i].side].area();
  }
}

std::size_t Conditions::bytes(Model const& model) { return Opacities::bytes(model); }

void Conditions::set_opacities(StateView const& state, Span<ZoneMeans> zones) const {
  opacities_.set(state, zones);
}

std::vector<double> Conditions::scattering_shares() const {
  std::vector<double> shares = opacities_.scattering_shares(state_.view());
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
    PlanckSpectrum spectrum(InPlace{}(cuts),
                            wall_temperature(problem, problem.boundaries[b], {start, end}));
    for (std::size_t g = 0; g < groups; ++g) {
      incoming[b * groups + g] = spectrum.next().flux / four_pi;
      power[1] += exposures_[b] * incoming[b * groups + g];
    }
  }
  exec::upload(state.incoming, incoming);

  state_.world().sum(power);
  return {power[0], power[1]};
}

std::vector<double> Conditions::mean_powers(std::vector<double> const& times) const {
  Problem const& problem = model_.problem;
  std::vector<double> powers(times.size() - 1);
  std::vector<double> source(problem.groups());
  for (std::size_t i = 0; i < powers.size(); ++i) {
    for (std::size_t m = 0; m < problem.materials.size(); ++m) {
      problem.materials[m].source(times[i], times[i + 1], source);
      for (double const part : source) powers[i] += volumes_[m] * part;
    }
    for (std::size_t b = 0; b < problem.boundaries.size(); ++b) {
      powers[i] += exposures_[b] * light_speed * radiation_constant / four_pi *
                   mean_fourth_power(problem.boundaries[b], {times[i], times[i + 1]});
    }
  }
  state_.world().sum(powers);
  return powers;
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
