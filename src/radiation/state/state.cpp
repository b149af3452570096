#include "radiation/state/state.hpp"

#include <algorithm>

namespace fluence::radiation {
namespace {

constexpr std::size_t scratch_size = 32;

std::vector<HeatLaw> heat_laws_of(Problem const& problem, Domain const& domain) {
  if (problem.varies_by_zone) return domain.own(problem.zone_heat);
  std::vector<HeatLaw> laws(problem.materials.size());
  std::ranges::transform(problem.materials, laws.begin(), &Material::heat);
  return laws;
}

/// All but the domain and the heat capacities. `place` is an exec::Uploader, or an exec::Measurer.
template <class Place>
StateView lay_out(Place& place, Problem const& problem, Domain const& domain, std::size_t cuts) {
  std::size_t const groups = problem.groups();
  std::size_t const corners = domain.corner_count();
  return {
      .domain = {},
      .ordinates = place(problem.quadrature),
      .group_cuts = place(group_cuts(problem)),
      .heat = {},
      .heat_laws = {},
      .groups = problem.groups(),
      .opacity = place.template zeros<Opacity>(domain.zone_count() * groups),
      .source = place.zeros(problem.materials.size() * groups),
      .zone_source = {},
      .incoming = place.zeros(problem.boundaries.size() * groups),
      .old_energy = place.zeros(corners),
      .old_temperature = place.zeros(corners),
      .flux = place.zeros(flux_size(problem, domain, cuts)),
      .change = place.zeros(flux_size(problem, domain, cuts)),
      .work = place.zeros((corners + domain.shared_count) * groups),
      .temperature = place.zeros(corners),
      .kept = place.zeros(corners),
      .slope_shares = place.template zeros<float>(
          groups > 1 && problem.convergence.accelerate ? corners * groups : 0),
      .compton = place.zeros(problem.has_compton() ? corners * groups : 0),
      .scratch = place.zeros(scratch_size),
  };
}

std::vector<std::uint32_t> shared_corners(Domain const& domain) {
  std::vector<std::uint32_t> corners(domain.shared_count);
  for (std::size_t i = 0; i < corners.size(); ++i) corners[i] = domain.borders[i].corner;
  return corners;
}

}  // namespace

std::vector<double> group_cuts(Problem const& problem) {
  if (problem.bounds.empty()) return {};
  return {problem.bounds.begin() + 1, problem.bounds.end() - 1};
}

std::size_t flux_size(Problem const& problem, Domain const& domain, std::size_t cuts) {
  std::size_t const mirrors = domain.closed_count - domain.shared_count;
  return (domain.corner_count() + mirrors * (problem.quadrature.size() / 2) + cuts) *
         problem.groups();
}

State::State(parallel::World const& world, Problem const& problem, Domain const& domain,
             std::size_t cuts)
    : world_(world),
      view_(lay_out(memory_, problem, domain, cuts)),
      shared_corners_(memory_(shared_corners(domain))),
      halo_(domain.neighbours, problem.groups()) {
  upload_domain(domain);
  upload_heat(problem, domain);
}

void State::upload_domain(Domain const& domain) {
  view_.domain = domain.view(domain_memory_.rewind());
}

void State::upload_heat(Problem const& problem, Domain const& domain) {
  view_.heat = problem.heat.view(heat_memory_.rewind());
  view_.heat_laws = heat_memory_(heat_laws_of(problem, domain));
  view_.varies_by_zone = problem.varies_by_zone;
}

std::size_t State::bytes(Problem const& problem, Domain const& domain, std::size_t cuts) {
  exec::Measurer measurer;
  lay_out(measurer, problem, domain, cuts);
  domain.view(measurer);
  problem.heat.view(measurer);
  measurer(heat_laws_of(problem, domain));
  measurer(shared_corners(domain));
  return measurer.bytes + Halo::bytes(domain.neighbours, problem.groups());
}

void State::set_step(double step) { view_.set_step(step); }

void State::update_ghosts(double* values, std::uint32_t width) {
  halo_.swap(values, shared_corners_, values + std::size_t{view_.domain.corner_count} * width,
             width);
}

}  // namespace fluence::radiation
