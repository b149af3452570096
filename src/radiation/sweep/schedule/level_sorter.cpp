#include "radiation/sweep/schedule/level_sorter.hpp"

#include <algorithm>

namespace fluence::radiation {
namespace {

FaceId find_beyond(Mesh const& mesh, FaceId id, std::uint32_t other) {
  FaceNodes const nodes = face_nodes(mesh, id);
  Zone const& zone = mesh.zones[other];
  for (int face = 0; face < face_count(zone.shape); ++face) {
    if (zone.neighbours[face] != zone_of(id)) continue;
    FaceNodes const theirs = face_nodes(mesh, face_id(other, face));
    if (std::is_permutation(nodes.begin(), nodes.end(), theirs.begin()))
      return face_id(other, face);
  }
  return ZoneGraph::exterior;
}

unsigned bit_of(FaceId face) { return 1U << face_of(face); }

}  // namespace

ZoneGraph::ZoneGraph(Mesh const& mesh, Share const& held)
    : share(held), beyond(most_faces * mesh.zones.size(), exterior), areas(beyond.size()) {
  for (std::uint32_t z = 0; z < mesh.zones.size(); ++z) {
    for (int face = 0; face < face_count(mesh.zones[z].shape); ++face) {
      std::uint32_t const other = mesh.zones[z].neighbours[face];
      if (other == no_zone || other < z) continue;
      FaceId const near = face_id(z, face);
      FaceId const far = find_beyond(mesh, near, other);
      beyond[near] = far;
      beyond[far] = near;
      areas[near] = face_area(mesh, near);
      areas[far] = -areas[near];
    }
  }
}

LevelSorter::LevelSorter(ZoneGraph const& graph, Vec3 direction)
    : graph_(graph),
      direction_(direction),
      faces_(graph.share.owners.size()),
      levels_(faces_.size()),
      is_in_path_(faces_.size()) {
  for (std::uint32_t zone = 0; zone < faces_.size(); ++zone) {
    if (!graph.share.owns(zone)) continue;
    for (FaceId face = face_id(zone, 0); face < face_id(zone + 1, 0); ++face) {
      FaceId const far = graph.beyond[face];
      if (far == ZoneGraph::exterior) continue;
      faces_[zone].borders |= !graph.share.owns(zone_of(far));
      bool const flows_in = inflow(face) > 0;
      faces_[zone].awaited |= flows_in ? bit_of(face) : 0;
      faces_[zone_of(far)].feeding |= flows_in ? bit_of(far) : 0;
    }
    if (faces_[zone].awaited == 0) ready_.push_back(zone);
  }
}

std::vector<std::uint32_t> LevelSorter::advance() {
  std::vector<std::uint32_t> bordering;
  release_ready(bordering);
  for (; first_waiting_ < faces_.size(); ++first_waiting_) {
    while (faces_[first_waiting_].awaited != 0) {
      auto const [weakest, end] = walk(first_waiting_);
      if (!graph_.share.owns(end)) return bordering;
      satisfy(weakest);
      release_ready(bordering);
    }
  }
  return bordering;
}

void LevelSorter::learn(std::uint32_t zone, std::uint32_t level) {
  levels_[zone] = level;
  ready_.push_back(zone);
}

LevelSorter::Path LevelSorter::follow(std::uint32_t zone) {
  auto const [weakest, end] = walk(zone);
  if (!graph_.share.owns(end)) return {link(weakest), graph_.share.zone_numbers[end]};
  // It ends in a cycle within this rank, which a path from `zone` to itself stands for.
  return {link(weakest), graph_.share.zone_numbers[zone]};
}

/// Takes away the dependency through a face that flows in.
void LevelSorter::satisfy(FaceId face) {
  FaceId const upwind = graph_.beyond[face];
  faces_[zone_of(upwind)].feeding &= ~bit_of(upwind);
  faces_[zone_of(face)].awaited &= ~bit_of(face);
  if (faces_[zone_of(face)].awaited == 0) ready_.push_back(zone_of(face));
}

void LevelSorter::release_ready(std::vector<std::uint32_t>& bordering) {
  while (!ready_.empty()) {
    std::uint32_t const zone = ready_.back();
    ready_.pop_back();
    if (faces_[zone].borders) bordering.push_back(zone);
    for (FaceId face = face_id(zone, 0); face < face_id(zone + 1, 0); ++face) {
      if ((faces_[zone].feeding & bit_of(face)) == 0) continue;
      std::uint32_t& next = levels_[zone_of(graph_.beyond[face])];
      next = max(next, levels_[zone] + 1);
      satisfy(graph_.beyond[face]);
    }
  }
}

FaceId LevelSorter::strongest_awaited(std::uint32_t zone) const {
  FaceId strongest = ZoneGraph::exterior;
  for (FaceId face = face_id(zone, 0); face < face_id(zone + 1, 0); ++face) {
    if ((faces_[zone].awaited & bit_of(face)) == 0) continue;
    if (strongest == ZoneGraph::exterior || inflow(face) > inflow(strongest)) strongest = face;
  }
  return strongest;
}

/// Follows the upwind path to a zone of another rank, or to one that it has passed. Gives that
/// zone, and the weakest face on the way there, or of the cycle.
std::pair<FaceId, std::uint32_t> LevelSorter::walk(std::uint32_t zone) {
  std::vector<FaceId> path;
  for (; graph_.share.owns(zone) && !is_in_path_[zone];
       zone = zone_of(graph_.beyond[path.back()])) {
    path.push_back(strongest_awaited(zone));
    is_in_path_[zone] = true;
  }
  for (FaceId const face : path) is_in_path_[zone_of(face)] = false;
  auto const first =
      graph_.share.owns(zone) ? std::ranges::find(path, zone, zone_of) : path.begin();
  return {*std::ranges::min_element(first, path.end(), {}, [&](FaceId face) { return link(face); }),
          zone};
}

LevelSorter::Link LevelSorter::link(FaceId face) const {
  return {inflow(face), face_id(graph_.share.zone_numbers[zone_of(face)], face_of(face))};
}

}  // namespace fluence::radiation
