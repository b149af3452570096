#include "radiation/sweep/schedule/task_graph.hpp"

#include <algorithm>
#include <numeric>

namespace fluence::radiation {

void TaskGraph::add_pair(PairLevels const& pair) {
  Pair& added = pairs_.emplace_back();
  added.own = {pair.levels, {}, pair.depth, pair.previous};
  added.first_link.resize(pair.levels.size() + 1);
  std::vector<SharedFace> faces = pair.shared_faces;
  auto const key = [](SharedFace const& face) { return std::pair{face.level, face.neighbour}; };
  std::ranges::sort(faces, {}, key);
  for (std::size_t i = 0; i < faces.size(); ++i) {
    SharedFace const& face = faces[i];
    if (i == 0 || key(faces[i - 1]) != key(face)) {
      added.links.push_back({face.neighbour});
      ++added.first_link[face.level + 1];
    }
    Link& link = added.links.back();
    std::uint32_t const entering = pair.flows_out(0, face) ? 1 : 0;
    ++link.faces_out[1 - entering];
    link.needed[entering] = max(link.needed[entering], pair.progress(entering, face.other_depth));
  }
  added.links.shrink_to_fit();
  std::partial_sum(added.first_link.begin(), added.first_link.end(), added.first_link.begin());
}

TaskGraph::Task TaskGraph::task(std::uint32_t angle, std::uint32_t turn) const {
  auto const& [own, first_link, links] = pairs_[angle / 2];
  std::uint32_t const level = own.turn(angle, turn);
  return {own.levels[level].corners, own.progress(angle, own.levels[level].depth),
          std::span(links).subspan(first_link[level], first_link[level + 1] - first_link[level])};
}

double TaskGraph::share_downwind(std::uint32_t angle) const {
  if (task_count(angle) == 0) return 0;
  auto const depth = pairs_[angle / 2].own.depth;
  return 1 - 1.0 * task(angle, task_count(angle) - 1).progress / depth;
}

}  // namespace fluence::radiation
