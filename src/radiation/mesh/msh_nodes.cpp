#include "radiation/mesh/msh_nodes.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "parallel/all_to_all.hpp"
#include "radiation/mesh/msh_types.hpp"
#include "radiation/mesh/topology.hpp"

namespace fluence::radiation::msh {

/// An edge is curved if a node is further from its chord than this fraction of its length.
constexpr double least_bulge = 1e-4;

NodeIndex::NodeIndex(std::vector<Node> const& nodes, Stream const& stream)
    : nodes_(nodes), stream_(stream) {
  entries_.reserve(nodes.size());
  for (std::size_t node = 0; node < nodes.size(); ++node)
    entries_.emplace_back(nodes[node].tag, node);
  std::sort(entries_.begin(), entries_.end());
  auto const is_repeat = [&](auto const& a, auto const& b) {
    if (a.first != b.first) return false;
    if (norm(nodes[a.second].point - nodes[b.second].point) == 0) return true;
    stream.refuse_file(fmt::format("node {} is defined twice, at different points", a.first),
                       "give each node a number of its own");
  };
  entries_.erase(std::unique(entries_.begin(), entries_.end(), is_repeat), entries_.end());
}

void NodeIndex::link(std::vector<Element>& elements, int dimension,
                     std::vector<std::uint64_t> const& tags) const {
  auto tag = tags.begin();
  for (Element& element : elements) {
    for (int k = 0; k < element.node_count; ++k) element.nodes[k] = find(*tag++, element);
    if (element.order == 1) continue;
    for (auto const [from, to] : edges_of(dimension, element.node_count)) {
      Vec3 const start = nodes_[element.nodes[from]].point;
      Vec3 const chord = nodes_[element.nodes[to]].point - start;
      for (int k = 1; k < element.order; ++k) {
        Vec3 const offset = nodes_[find(*tag++, element)].point - start;
        if (norm(cross(offset, chord)) > least_bulge * dot(chord, chord)) element.is_curved = true;
      }
    }
  }
}

std::optional<std::uint32_t> NodeIndex::find(std::uint64_t tag) const {
  // Tags usually run from 1 with no gaps.
  if (tag - 1 < entries_.size() && entries_[tag - 1].first == tag) return entries_[tag - 1].second;
  auto const entry = std::lower_bound(entries_.begin(), entries_.end(), std::pair{tag, 0U});
  if (entry == entries_.end() || entry->first != tag) return std::nullopt;
  return entry->second;
}

std::uint32_t NodeIndex::find(std::uint64_t tag, Element const& user) const {
  if (std::optional const node = find(tag)) return *node;
  stream_.refuse_at(user.position,
                    fmt::format("element {} uses node {}, which is not defined", user.tag, tag),
                    "list it in $Nodes");
}

/// Each tag has a rank that keeps its node, and answers for it.
std::vector<Node> fetch_nodes(std::vector<Node> read,
                              std::initializer_list<std::vector<std::uint64_t> const*> lists,
                              Stream const& stream) {
  parallel::World const& world = stream.world();
  if (world.size() == 1) return read;
  auto const keeper = [&](std::uint64_t tag) { return parallel::rank_of_key(tag, world); };
  std::vector<int> keepers(read.size());
  std::ranges::transform(read, keepers.begin(), keeper, &Node::tag);
  std::vector<Node> kept = parallel::AllToAll(world, keepers).send(std::move(read));
  std::ranges::sort(kept, {}, &Node::place);
  std::optional<NodeIndex> index;
  stream.check_together([&] { index.emplace(kept, stream); });

  std::vector<std::uint64_t> tags;
  for (auto const* const list : lists) tags.insert(tags.end(), list->begin(), list->end());
  std::ranges::sort(tags);
  tags.erase(std::unique(tags.begin(), tags.end()), tags.end());
  keepers.resize(tags.size());
  std::ranges::transform(tags, keepers.begin(), keeper);
  parallel::AllToAll const questions(world, keepers);
  std::vector<Node> answers;
  for (std::uint64_t const tag : questions.send(std::move(tags))) {
    std::optional const node = index->find(tag);
    answers.push_back(node ? kept[*node] : Node{tag, {}, no_node});
  }
  answers = questions.answer(std::move(answers));
  std::erase_if(answers, [](Node const& node) { return node.place == no_node; });
  std::ranges::sort(answers, {}, &Node::place);
  return answers;
}

}  // namespace fluence::radiation::msh
