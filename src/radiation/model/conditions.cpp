#include "radiation/model/conditions.hpp"

#include <fmt/format.h>

#include <array>

#include "radiation/state/vectors.hpp"

namespace fluence::radiation {
namespace {

double mean_fourth_power(Boundary const& wall, Interval step) {
  return mean_of([&](double time) { return square(square(wall.temperature(time))); }, step);
}

/// The temperature that a wall has throughout a step.
double wall_temperature(Problem const& problem, Boundary const& wall, Interval step) {
  if (step.start == step.end || !problem.time->controls_error()) return wall.temperature(step.end);
  return std::sqrt(std::sqrt(mean_fourth_power(wall, step)));
}

}  // namespace

std::vector<double> incoming_flux(Problem const& problem, Interval step) {
  std::size_t const groups = problem.groups();
  std::vector<double> const cuts = group_cuts(problem);
  std::vector<double> incoming(problem.boundaries.size() * groups);
  for (std::size_t b = 0; b < problem.boundaries.size(); ++b) {
    Boundary const& wall = problem.boundaries[b];
    std::span const own = std::span(incoming).subspan(b * groups, groups);
    if (wall.flux) {
      wall.flux(step.start, step.end, own);
      for (double& flux : own) flux /= pi;
    } else if (wall.emits) {
      PlanckSpectrum spectrum(InPlace{}(cuts), wall_temperature(problem, wall, step));
      for (double& flux : own) flux = spectrum.next().flux / four_pi;
    }
  }
  return incoming;
}

Conditions::Conditions(Model const& model, State const& state)
    : model_(model), state_(state), opacities_(model) {
  measure_mesh();
}

void Conditions::measure_mesh() {
  Domain const& domain = model_.domain;
  volumes_.assign(model_.problem.materials.size(), 0);
  exposures_.assign(model_.problem.boundaries.size(), 0);
  for (std::uint32_t c = 0; c < domain.corner_count(); ++c) {
    volumes_[domain.zones[domain.corners[c].zone].material] += domain.corners[c].volume;
  }
  for (std::size_t i = domain.first_wall; i < domain.borders.size(); ++i) {
    Border const& wall = domain.borders[i];
    exposures_[wall.kind] +=
        pi * model_.problem.boundaries[wall.kind].exposure(domain.sides[wall.side].outer);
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

Conditions::Power Conditions::set_drive(double start, double end, bool is_first) {
  Problem const& problem = model_.problem;
  StateView const& state = state_.view();
  std::size_t const groups = state.groups;
  std::vector<double> const cuts = group_cuts(problem);
  std::array<double, 2> power{zone_source_power(state), 0};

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

  incoming_ = incoming_flux(problem, {start, end});
  for (std::size_t i = 0; i < incoming_.size(); ++i)
    power[1] += exposures_[i / groups] * incoming_[i];
  exec::upload(state.incoming, incoming_);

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
      if (!problem.boundaries[b].flux) continue;
      problem.boundaries[b].flux(times[i], times[i + 1], source);
      for (double const part : source) powers[i] += exposures_[b] / pi * part;
    }
  }
  state_.world().sum(powers);
  return powers;
}

void Conditions::check_temperatures(std::vector<ZoneMeans> const& zones) const {
  for (std::size_t z = 0; z < zones.size(); ++z) {
    std::uint32_t const material = model_.domain.zones[z].material;
    double const hottest =
        model_.problem.heat.hottest(model_.problem.heat_law_of(model_.domain.mesh_zones[z]));
    if (zones[z].temperature <= hottest) continue;
    throw InputError(model_.problem.materials[material].heat_capacity_at,
                     fmt::format("the heat capacity is negative or not a number above {:.6g} keV, "
                                 "and a zone has reached {:.6g} keV",
                                 hottest, zones[z].temperature),
                     "give one that holds at that temperature");
  }
}

void Conditions::check_held_back(double share) const {
  Problem const& problem = model_.problem;
  if (!problem.group_settings.extends || share <= problem.convergence.max_uncovered) return;
  throw InputError(problem.group_settings.where,
                   fmt::format("the groups end at {:.4g} keV, which holds back {:.0f}% of the "
                               "heating of photons by Compton scattering",
                               problem.bounds.back(), 100 * share),
                   "cover the range to 20 times the matter's temperature, or raise "
                   "convergence.max_uncovered");
}

}  // namespace fluence::radiation
