#include "radiation/scaling/simulated_sweep.hpp"

#include <algorithm>

#include "core/threads.hpp"
#include "radiation/sweep/schedule/angle_order.hpp"
#include "radiation/sweep/schedule/task_scheduler.hpp"

namespace fluence::radiation {
namespace {

std::uint32_t place_among(std::vector<int> const& ranks, int rank) {
  return std::ranges::lower_bound(ranks, rank) - ranks.begin();
}

/// As a rank's Schedule has them, but with no visits or slots.
PairLevels levels_in(SimulatedRanks::Part const& part, std::vector<int> const& owners,
                     Mesh const& mesh, ZoneGraph const& graph, Levels const& hyperplanes,
                     Vec3 direction) {
  std::vector<std::uint32_t> corners(hyperplanes.depth);
  for (std::uint32_t const zone : part.zones) {
    corners[hyperplanes.of_zone[zone]] += corner_count(mesh.zones[zone].shape);
  }
  PairLevels pair{.levels = {}, .shared_faces = {}, .depth = hyperplanes.depth};
  std::vector<std::uint32_t> level_at(hyperplanes.depth);
  for (std::uint32_t depth = 0; depth < hyperplanes.depth; ++depth) {
    level_at[depth] = pair.levels.size();
    if (corners[depth] > 0) pair.levels.push_back({.corners = corners[depth], .depth = depth});
  }
  for (FaceId const face : part.shared) {
    std::uint32_t const beyond = zone_of(graph.beyond[face]);
    std::uint32_t const own = hyperplanes.of_zone[zone_of(face)];
    std::uint32_t const other = hyperplanes.of_zone[beyond];
    double const flow = dot(direction, graph.areas[face]);
    if ((flow > 0 && own < other) || (flow < 0 && own > other)) {
      pair.shared_faces.push_back(
          {place_among(part.neighbours, owners[beyond]), 0, level_at[own], other});
    }
  }
  return pair;
}

std::vector<TaskGraph> build_graphs(Problem const& problem, SweepDependencies const& mesh,
                                    SimulatedRanks const& ranks) {
  std::vector<TaskGraph> graphs;
  graphs.reserve(ranks.parts.size());
  for (SimulatedRanks::Part const& part : ranks.parts) graphs.emplace_back(part.neighbours);
  on_host_threads(graphs.size(), [&](std::size_t rank) {
    std::vector<PairLevels> pairs(mesh.pairs.size());
    for (std::size_t pair = 0; pair < pairs.size(); ++pair) {
      pairs[pair] = levels_in(ranks.parts[rank], ranks.owners, problem.mesh, mesh.graph,
                              mesh.pairs[pair], problem.quadrature[2 * pair].direction);
    }
    link_angles(problem.angular_terms, mesh.pairs, ranks.parts[rank].zones, pairs);
    for (PairLevels const& pair : pairs) graphs[rank].add_pair(pair);
  });
  return graphs;
}

/// Runs the schedulers of all ranks in this process.
SimulatedSweep run_all(std::vector<TaskGraph> const& graphs, std::uint32_t angles,
                       std::vector<TaskCosts> const& costs, Granularity granularity) {
  std::vector<TaskScheduler> ranks;
  ranks.reserve(graphs.size());
  for (std::size_t i = 0; i < graphs.size(); ++i)
    ranks.emplace_back(graphs[i], 0, angles, costs[i], granularity);
  std::vector<std::vector<MessageNotice>> notices(ranks.size());
  std::vector<std::size_t> received(ranks.size());
  while (true) {
    double earliest = infinity;
    for (TaskScheduler const& rank : ranks) earliest = min(earliest, rank.next_start());
    if (earliest == infinity) break;
    for (std::size_t rank = 0; rank < ranks.size(); ++rank)
      notices[rank] = ranks[rank].take_turn(earliest);
    for (std::size_t rank = 0; rank < ranks.size(); ++rank) {
      for (std::size_t k = 0; k < notices[rank].size(); ++k) {
        if (notices[rank][k].angles.empty()) continue;
        int const to = graphs[rank].neighbours[k];
        ranks[to].receive(place_among(graphs[to].neighbours, rank), notices[rank][k]);
        ++received[to];
      }
    }
  }
  SimulatedSweep sweep{.messages = std::ranges::max(received)};
  for (TaskScheduler& rank : ranks) {
    sweep.seconds = max(sweep.seconds, rank.clock());
    sweep.stages = max(sweep.stages, rank.order().stage_ends.size());
  }
  return sweep;
}

}  // namespace

SimulatedSweep simulate_sweep(Problem const& problem, SweepDependencies const& mesh,
                              SimulatedRanks const& ranks, Machine const& machine) {
  std::vector<TaskGraph> const graphs = build_graphs(problem, mesh, ranks);
  TaskCosts costs(machine, problem.groups());
  costs.stage *= ranks.refinement;
  costs.copy *= ranks.faces_per_face();
  costs.wire *= ranks.faces_per_face();
  costs.round_stages = max(static_cast<std::uint32_t>(costs.round_stages / ranks.refinement), 1U);
  std::vector<TaskCosts> by_rank(graphs.size(), costs);
  std::uint32_t const angles = problem.quadrature.size();
  double work = 0;
  for (std::size_t rank = 0; rank < graphs.size(); ++rank) {
    SimulatedRanks::Part const& part = ranks.parts[rank];
    by_rank[rank].corner *= part.refined_corners / max(part.corners, 1.0);
    work += costs.corner * angles * part.refined_corners / graphs.size();
  }

  std::uint32_t levels = 1;
  for (TaskGraph const& tasks : graphs) {
    for (std::uint32_t angle = 0; angle < angles; ++angle)
      levels = max(levels, tasks.task_count(angle));
  }
  std::vector const choices =
      graphs.size() > 1 ? granularities(work, levels) : std::vector{Granularity{}};
  std::vector<SimulatedSweep> sweeps(choices.size());
  on_host_threads(choices.size(),
                  [&](std::size_t i) { sweeps[i] = run_all(graphs, angles, by_rank, choices[i]); });
  SimulatedSweep best = std::ranges::min(sweeps, {}, &SimulatedSweep::seconds);
  best.stages = std::lround(best.stages * ranks.refinement);
  return best;
}

}  // namespace fluence::radiation
