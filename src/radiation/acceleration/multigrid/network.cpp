#include "radiation/acceleration/multigrid/network.hpp"

#include <numeric>

namespace fluence::radiation {

Contraction contract(Network const& network, std::vector<std::uint32_t> const& places,
                     std::uint32_t count) {
  std::vector<std::uint32_t> first_member(count + 2);
  std::uint32_t with_ghosts = count;
  for (std::size_t i = 0; i < places.size(); ++i) {
    if (places[i] == nowhere) continue;
    with_ghosts = max(with_ghosts, places[i] + 1);
    if (i < network.nodes()) ++first_member[places[i] + 2];
  }
  std::partial_sum(first_member.begin(), first_member.end(), first_member.begin());
  std::vector<std::uint32_t> members(first_member.back());
  for (std::uint32_t i = 0; i < network.nodes(); ++i) {
    if (places[i] != nowhere) members[first_member[places[i] + 1]++] = i;
  }

  Contraction result{{}, std::vector(network.edges(), nowhere)};
  Network& joined = result.network;
  joined.first_edge.reserve(count + 1);
  joined.positions.reserve(count);
  joined.ends.reserve(network.edges());  // of which only the part that is used takes memory
  joined.conductances.reserve(network.edges());
  std::vector<std::uint32_t> last_edge_to(with_ghosts, nowhere);
  for (std::uint32_t node = 0; node < count; ++node) {
    Vec3 sum;
    for (std::uint32_t m = first_member[node]; m < first_member[node + 1]; ++m) {
      std::uint32_t const i = members[m];
      sum = sum + network.positions[i];
      for (std::uint32_t e = network.first_edge[i]; e < network.first_edge[i + 1]; ++e) {
        std::uint32_t const end = places[network.ends[e]];
        if (end == node) continue;
        std::uint32_t& edge = last_edge_to[end];
        if (edge == nowhere || edge < joined.first_edge[node]) {
          edge = joined.edges();
          joined.ends.push_back(end);
          joined.conductances.push_back(0);
        }
        joined.conductances[edge] += network.conductances[e];
        result.edge_places[e] = edge;
      }
    }
    joined.positions.push_back((1.0 / (first_member[node + 1] - first_member[node])) * sum);
    joined.first_edge.push_back(joined.edges());
  }
  return result;
}

}  // namespace fluence::radiation
