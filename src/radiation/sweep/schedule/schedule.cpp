#include "radiation/sweep/schedule/schedule.hpp"

#include <algorithm>

#include "core/pages.hpp"
#include "core/threads.hpp"
#include "radiation/sweep/schedule/angle_order.hpp"
#include "radiation/sweep/schedule/pair_schedule.hpp"

namespace fluence::radiation {
namespace {

/// Two zones may share two faces, so the corner beyond does not tell which side is the partner.
void find_partners(DomainView const& domain, Schedule& schedule) {
  ScheduleView const view = schedule.view(InPlace{});
  for (Cut& cut : schedule.cuts) {
    Side const& near = domain.sides[cut.side];
    if (near.across >= domain.corner_count) continue;
    for (Side const& far : domain.sides_of(near.across)) {
      if (far.across != cut.corner || norm(far.outer + near.outer) > 0) continue;
      cut.partner = view.find_cut(cut.pair, &far - domain.sides.data);
    }
  }
}

void list_shared_cuts(Domain const& domain, Schedule& schedule) {
  std::vector<std::pair<std::uint32_t, std::uint32_t>> by_border;
  for (std::size_t i = 0; i < schedule.cuts.size(); ++i) {
    std::uint32_t const across = domain.sides[schedule.cuts[i].side].across;
    if (across >= domain.corner_count()) by_border.emplace_back(across - domain.corner_count(), i);
  }
  std::sort(by_border.begin(), by_border.end());
  auto neighbour = domain.neighbours.begin();
  std::uint32_t first_border = 0;
  for (auto const& [border, cut] : by_border) {
    while (border >= first_border + neighbour->items) first_border += (neighbour++)->items;
    schedule.shared_cuts.emplace_back(neighbour->rank, cut);
  }
}

Schedule::Extremes largest_of(Schedule::Extremes own, parallel::World const& world) {
  std::array const counts{&own.levels, &own.zones, &own.corners, &own.shared_faces, &own.slots};
  std::array<double, counts.size()> values{};
  for (std::size_t i = 0; i < counts.size(); ++i) values[i] = *counts[i];
  world.largest(values);
  for (std::size_t i = 0; i < counts.size(); ++i) *counts[i] = values[i];
  return own;
}

}  // namespace

Schedule::Schedule(Problem const& problem, Domain const& domain, parallel::World const& world)
    : pairs(problem.quadrature.size() / 2),
      visits(large_vector<Visit>(pairs.size() * domain.zone_count())),
      angular_terms(problem.angular_terms) {
  DomainView const mesh = domain.view(InPlace{});
  for (parallel::Neighbour const& neighbour : domain.neighbours)
    neighbours.push_back(neighbour.rank);
  DomainGraph const graph(problem, domain);
  std::vector<Levels> levels = graph.lags_ranks
                                   ? find_own_levels(graph.zones, problem.quadrature)
                                   : find_levels(graph.zones, problem.quadrature, world);
  std::vector const hyperplanes = angular_terms.empty() ? std::vector<Levels>{} : levels;
  std::vector<PairSchedule> found(pairs.size());
  on_host_threads(pairs.size(), [&](std::size_t pair) {
    found[pair] =
        schedule_pair(graph, mesh, problem.quadrature[2 * pair].direction, std::move(levels[pair]),
                      std::span(visits).subspan(pair * mesh.zone_count, mesh.zone_count));
  });
  for (std::uint32_t pair = 0; pair < pairs.size(); ++pair) {
    auto& [its_levels, its_cuts, its] = found[pair];
    pairs[pair] = std::move(its_levels);
    for (Cut const& cut : its_cuts) cuts.push_back({cut.side, cut.corner, pair});
    first_cut.push_back(cuts.size());
    most = {max(most.levels, its.levels), max(most.zones, its.zones),
            max(most.corners, its.corners), max(most.shared_faces, its.shared_faces),
            max(most.slots, its.slots)};
  }
  link_angles(angular_terms, hyperplanes, domain.mesh_zones, pairs);
  for (AngularTerm const& term : angular_terms)
    half_angle_corners += term.finishes ? mesh.corner_count : 0;
  most_anywhere = largest_of(most, world);
  find_partners(mesh, *this);
  list_shared_cuts(domain, *this);
}

}  // namespace fluence::radiation
