#include "radiation/acceleration/multigrid/aggregation.hpp"

#include "core/units.hpp"

namespace fluence::radiation {
namespace {

/// What pairing knows of a node, or of the nodes that have been joined so far.
///
/// The *looseness* of a pair is the larger diagonal over twice the conductance between the two. The
/// larger it is, the more slowly the smoother removes an error in which they differ.
struct Group {
  double diagonal = 0;  ///< the sum of the conductances at its original nodes
  double limit = 0;     ///< on the looseness of a pair that it is in
};

std::vector<Group> single_nodes(Network const& network) {
  std::vector<Group> groups(network.nodes());
  for (std::uint32_t i = 0; i < network.nodes(); ++i) {
    double strongest = 0;
    for (std::uint32_t e = network.first_edge[i]; e < network.first_edge[i + 1]; ++e) {
      groups[i].diagonal += network.conductances[e];
      strongest = max(strongest, network.conductances[e]);
    }
    // Half as much again as for a like node along the best edge. A solid has more ways for an error
    // to spread, and can spare more if its zones are not needles.
    double const best = groups[i].diagonal / (2 * strongest);
    bool const is_solid = network.first_edge[i + 1] - network.first_edge[i] >= 6;
    groups[i].limit = 1.5 * best + (is_solid ? 0.9 * max(best - 1, 0.0) : 0);
  }
  return groups;
}

/// Pairs each node with the free neighbour that suits it best, if any does.
Aggregates pair_up(Network const& network, std::vector<Group> const& groups) {
  Aggregates pairs{std::vector(network.nodes(), nowhere)};
  for (std::uint32_t i = 0; i < network.nodes(); ++i) {
    if (pairs.of_node[i] != nowhere || groups[i].diagonal == 0) continue;
    std::uint32_t partner = i;
    double best = infinity;
    for (std::uint32_t e = network.first_edge[i]; e < network.first_edge[i + 1]; ++e) {
      std::uint32_t const j = network.ends[e];
      if (j >= network.nodes() || pairs.of_node[j] != nowhere) continue;
      double const heavier = max(groups[i].diagonal, groups[j].diagonal);
      double const loose = heavier / (2 * network.conductances[e]);
      // The first of near equals wins, which keeps an even grid's pairs in rows.
      if (loose <= max(groups[i].limit, groups[j].limit) && loose < 0.99 * best) {
        best = loose;
        partner = j;
      }
    }
    pairs.of_node[i] = pairs.of_node[partner] = pairs.count++;
  }
  return pairs;
}

/// Puts each node that is still alone with its strongest neighbour, so that the count at least
/// halves, and numbers the aggregates afresh.
void attach_single_nodes(Network const& network, Aggregates& aggregates) {
  std::vector<std::uint32_t> sizes(aggregates.count);
  for (std::uint32_t const place : aggregates.of_node) {
    if (place != nowhere) ++sizes[place];
  }
  for (std::uint32_t i = 0; i < network.nodes(); ++i) {
    std::uint32_t& place = aggregates.of_node[i];
    if (place == nowhere || sizes[place] > 1) continue;
    --sizes[place];
    double strongest = 0;
    for (std::uint32_t e = network.first_edge[i]; e < network.first_edge[i + 1]; ++e) {
      std::uint32_t const j = network.ends[e];
      if (j >= network.nodes() || network.conductances[e] <= strongest) continue;
      strongest = network.conductances[e];
      place = aggregates.of_node[j];
    }
    ++sizes[place];
  }
  std::vector<std::uint32_t> numbers(sizes.size());
  aggregates.count = 0;
  for (std::size_t a = 0; a < sizes.size(); ++a) {
    if (sizes[a] > 0) numbers[a] = aggregates.count++;
  }
  for (std::uint32_t& place : aggregates.of_node) {
    if (place != nowhere) place = numbers[place];
  }
}

}  // namespace

Aggregates aggregate(Network const& network) {
  std::vector<Group> groups = single_nodes(network);
  Aggregates aggregates = pair_up(network, groups);
  std::uint32_t with_ghosts = network.nodes();
  for (std::uint32_t const end : network.ends) with_ghosts = max(with_ghosts, end + 1);
  std::uint32_t const ghosts = with_ghosts - network.nodes();

  Aggregates pairs = aggregates;
  Network paired;
  for (int round = 1; round < 3; ++round) {
    std::vector<Group> joined(pairs.count);
    for (std::size_t i = 0; i < groups.size(); ++i) {
      if (pairs.of_node[i] == nowhere) continue;
      Group& group = joined[pairs.of_node[i]];
      group = {group.diagonal + groups[i].diagonal, max(group.limit, groups[i].limit)};
    }
    groups = std::move(joined);
    pairs.of_node.resize(pairs.of_node.size() + ghosts, pairs.count);  // all ghosts become one
    paired = contract(round == 1 ? network : paired, pairs.of_node, pairs.count).network;
    pairs = pair_up(paired, groups);
    for (std::uint32_t& place : aggregates.of_node) {
      if (place != nowhere) place = pairs.of_node[place];
    }
  }
  aggregates.count = pairs.count;
  attach_single_nodes(network, aggregates);
  return aggregates;
}

}  // namespace fluence::radiation
