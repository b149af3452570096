#include "radiation/forecast.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "radiation/mesh/partition.hpp"
#include "radiation/sweep/schedule/levels.hpp"

namespace fluence::radiation {
namespace {

/// What one rank would have.
struct Load {
  std::uint32_t zones = 0;
  std::uint32_t shared_faces = 0;
  std::set<int> neighbours;
  std::vector<double> corners;  ///< to sweep in each stage, with all angles at once
};

std::vector<Load> find_loads(Mesh const& mesh, std::vector<int> const& owners,
                             std::vector<Levels> const& pairs, std::size_t stages) {
  std::vector<Load> loads(std::ranges::max(owners) + 1);
  for (Load& load : loads) load.corners.resize(stages);
  for (std::size_t z = 0; z < owners.size(); ++z) {
    Load& load = loads[owners[z]];
    ++load.zones;
    for (std::uint32_t const other : mesh.zones[z].neighbours) {
      if (other == no_zone || owners[other] == owners[z]) continue;
      ++load.shared_faces;
      load.neighbours.insert(owners[other]);
    }
    for (auto const& [of_zone, widths] : pairs) {
      load.corners[of_zone[z]] += corner_count(mesh.zones[z].shape);
      load.corners[widths.size() - 1 - of_zone[z]] += corner_count(mesh.zones[z].shape);
    }
  }
  return loads;
}

}  // namespace

std::string forecast_sharing(Problem const& problem, WholeMesh const& whole,
                             std::vector<int> const& rank_counts) {
  std::vector<Levels> const pairs = find_levels(ZoneGraph(problem.mesh, problem.share),
                                                problem.quadrature, parallel::World::alone());
  std::size_t stages = 0;
  for (Levels const& levels : pairs) stages = max(stages, levels.widths.size());
  double const work = 2.0 * pairs.size() * problem.share.whole.corners;

  std::string text =
      fmt::format("Sharing, with the most that any rank has\n{:>8}{:>12}{:>14}{:>12}{:>8}{:>9}\n",
                  "Ranks", "Zones", "Shared faces", "Neighbours", "Stages", "Balance");
  for (int const ranks : rank_counts) {
    Partition const partition(whole, ranks);
    std::vector<int> owners(problem.mesh.zones.size());
    for (std::size_t z = 0; z < owners.size(); ++z) owners[z] = partition.owner(z);
    std::vector<Load> const loads = find_loads(problem.mesh, owners, pairs, stages);
    auto const most = [&](auto const& measure) {
      return measure(*std::ranges::max_element(loads, {}, measure));
    };
    double slowest = 0;
    for (std::size_t stage = 0; stage < stages; ++stage) {
      slowest += most([&](Load const& load) { return load.corners[stage]; });
    }
    text += fmt::format("{:>8}{:>12}{:>14}{:>12}{:>8}{:>9.3f}\n", ranks,
                        most([](Load const& load) { return load.zones; }),
                        most([](Load const& load) { return load.shared_faces; }),
                        most([](Load const& load) { return load.neighbours.size(); }), stages,
                        work / ranks / slowest);
  }
  return text;
}

}  // namespace fluence::radiation
