#include "radiation/scaling/simulated_acceleration.hpp"

#include "radiation/acceleration/multigrid/aggregation.hpp"
#include "radiation/acceleration/multigrid/hierarchy.hpp"

namespace fluence::radiation {
namespace {

/// The mesh's zones, joined evenly through their faces.
Network network_of(Mesh const& mesh, Share const& share) {
  Network network;
  network.positions = share.sites;
  for (Zone const& zone : mesh.zones) {
    for (std::uint32_t const other : zone.neighbours) {
      if (other != no_zone) network.ends.push_back(other);
    }
    network.first_edge.push_back(network.ends.size());
  }
  network.conductances.assign(network.ends.size(), 1);
  return network;
}

/// Of a DeviceMessenger's exchange, in which a rank sends so many numbers.
double exchange_seconds(Machine const& machine, double numbers) {
  double const bytes = sizeof(double) * numbers;
  return 2 * (machine.launch + bytes / machine.copy_rate) + machine.network.latency +
         bytes / machine.network.bandwidth;
}

struct HierarchyCosts {
  int levels = 0;
  double cycle = 0;
  double matrices = 0;  ///< which each solve coarsens once
};

/// Follows the largest part down the levels, by the rules of `build_hierarchy`.
HierarchyCosts hierarchy_costs(Machine const& machine, int ranks, double nodes, double surface,
                               double coarsening, int dimensions) {
  HierarchyCosts costs;
  int const at_once = ranks_merged_at_once(!machine.is_polled);
  // The solution comes back to all of the `senders` through one rank's link.
  auto const hand_over = [&](double moved, int senders) {
    ++costs.levels;
    costs.cycle += exchange_seconds(machine, moved) + exchange_seconds(machine, senders * moved) +
                   2 * machine.launch;
    costs.matrices +=
        exchange_seconds(machine, moved) + exchange_seconds(machine, 2 * dimensions * moved);
  };
  auto const scale = [&](double factor) {
    nodes *= factor;
    surface *= std::pow(factor, 1 - 1.0 / dimensions);
  };
  hand_over(surface / 2, 1);  // the shared vertices go to their owners
  bool may_merge = true;
  for (int holders = ranks; holders > 1;) {
    may_merge = may_merge && nodes <= largest_merged_part;
    if (may_merge) {
      hand_over(nodes, min(holders, at_once) - 1);
      scale(min(holders, at_once));
      holders = (holders + at_once - 1) / at_once;
    } else {
      ++costs.levels;
      costs.cycle +=
          2 * exchange_seconds(machine, surface) + (holders < ranks ? 4 * machine.launch : 0);
      scale(1 / coarsening);
    }
    may_merge = !may_merge;
  }
  return costs;
}

}  // namespace

double coarsening_factor(Mesh const& mesh, Share const& share) {
  Aggregates const aggregates = aggregate(network_of(mesh, share));
  return max(1.0 * mesh.zones.size() / max(aggregates.count, 1U), 2.0);
}

SimulatedAcceleration simulate_acceleration(Problem const& problem, SimulatedRanks const& ranks,
                                            StepProfile const& profile, double coarsening) {
  int const count = ranks.parts.size();
  if (count == 1) return {};
  Machine const& machine = profile.machine;
  double const reduction = machine.network.collective_seconds(count);
  constexpr double reductions_in_iteration = 4;  // Stepper::iterate's measures, and Anderson mixing
  constexpr double reductions_in_step = 20;      // the totals, the limiter and the last tests
  double const iterations = profile.sweeps - 1;
  double const measures = (reductions_in_iteration * iterations + reductions_in_step) * reduction;
  if (!problem.convergence.accelerate) return {measures};

  MeshCounts const& whole = problem.share.whole;
  double const faces = ranks.most_shared_faces();
  double const nodes_per_zone = min(1.0 * whole.nodes / whole.zones, 1.0);
  HierarchyCosts const hierarchy = hierarchy_costs(
      machine, count, ranks.most_corners() * nodes_per_zone * whole.zones / whole.corners,
      faces * nodes_per_zone, coarsening, ranks.dimensions);
  double const corners = FaceNode::per_face * faces;
  double const halo = exchange_seconds(machine, corners);
  double const step_of_solve = 2 * halo + 2 * reduction + hierarchy.cycle;
  double const rest_of_solve = halo + hierarchy.matrices + hierarchy.cycle + reduction +
                               exchange_seconds(machine, corners * problem.groups());
  return {measures + profile.diffusion_iterations * step_of_solve + iterations * rest_of_solve,
          hierarchy.levels};
}

}  // namespace fluence::radiation
