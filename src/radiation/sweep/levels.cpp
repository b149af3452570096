#include "radiation/sweep/levels.hpp"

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

/// Twice the area, from the diagonals.
Vec3 area_of(Mesh const& mesh, FaceId id) {
  auto const [a, b, c, d] = face_nodes(mesh, id);
  return cross(mesh.nodes[c] - mesh.nodes[a], mesh.nodes[d == no_node ? a : d] - mesh.nodes[b]);
}

}  // namespace

ZoneGraph::ZoneGraph(Mesh const& mesh)
    : beyond_(most_faces * mesh.zones.size(), exterior), areas_(beyond_.size()) {
  for (std::uint32_t z = 0; z < mesh.zones.size(); ++z) {
    for (int face = 0; face < face_count(mesh.zones[z].shape); ++face) {
      std::uint32_t const other = mesh.zones[z].neighbours[face];
      if (other == no_zone || other < z) continue;
      FaceId const near = face_id(z, face);
      FaceId const far = find_beyond(mesh, near, other);
      beyond_[near] = far;
      beyond_[far] = near;
      areas_[near] = area_of(mesh, near);
      areas_[far] = -areas_[near];
    }
  }
}

/// Kahn's algorithm.
class ZoneGraph::Leveller {
 public:
  Leveller(ZoneGraph const& graph, Vec3 direction)
      : graph_(graph), direction_(direction), faces_(graph.beyond_.size() / most_faces) {
    for (FaceId id = 0; id < graph.beyond_.size(); ++id) {
      double const out = flow(id);
      faces_[zone_of(id)].awaited |= out < 0 ? bit(id) : 0;
      faces_[zone_of(id)].feeding |= out > 0 ? bit(id) : 0;
    }
  }

  std::vector<std::uint32_t> levels() && {
    for (std::uint32_t zone = 0; zone < faces_.size(); ++zone) {
      if (faces_[zone].awaited == 0) ready_.push_back(zone);
    }
    release_ready();
    for (std::uint32_t zone = 0; zone < faces_.size(); ++zone) {
      while (faces_[zone].awaited != 0) {
        cut_cycle_upwind_of(zone);
        release_ready();
      }
    }
    return std::move(level_);
  }

 private:
  /// Bits for the faces through which a zone is still held back, or holds back another.
  struct Faces {
    std::uint8_t awaited = 0;
    std::uint8_t feeding = 0;
  };

  static unsigned bit(FaceId id) { return 1U << face_of(id); }
  double flow(FaceId id) const { return dot(direction_, graph_.areas_[id]); }

  /// Takes away the dependency through a face that flows in.
  void satisfy(FaceId id) {
    FaceId const upwind = graph_.beyond(id);
    faces_[zone_of(upwind)].feeding &= ~bit(upwind);
    faces_[zone_of(id)].awaited &= ~bit(id);
    if (faces_[zone_of(id)].awaited == 0) ready_.push_back(zone_of(id));
  }

  void release_ready() {
    while (!ready_.empty()) {
      std::uint32_t const zone = ready_.back();
      ready_.pop_back();
      for (FaceId id = face_id(zone, 0); id < face_id(zone + 1, 0); ++id) {
        if ((faces_[zone].feeding & bit(id)) == 0) continue;
        std::uint32_t& next = level_[zone_of(graph_.beyond(id))];
        next = max(next, level_[zone] + 1);
        satisfy(graph_.beyond(id));
      }
    }
  }

  FaceId strongest_awaited(std::uint32_t zone) const {
    FaceId strongest = exterior;
    for (FaceId id = face_id(zone, 0); id < face_id(zone + 1, 0); ++id) {
      if ((faces_[zone].awaited & bit(id)) == 0) continue;
      if (strongest == exterior || flow(id) < flow(strongest)) strongest = id;
    }
    return strongest;
  }

  /// Every zone that is left waits for another, so a walk upwind comes round to itself. The cut
  /// goes where least flows, which is where lagging costs least.
  void cut_cycle_upwind_of(std::uint32_t zone) {
    place_in_path_.resize(faces_.size());
    std::vector<FaceId> path;
    for (; place_in_path_[zone] == 0; zone = zone_of(graph_.beyond(path.back()))) {
      path.push_back(strongest_awaited(zone));
      place_in_path_[zone] = path.size();
    }
    satisfy(*std::max_element(path.begin() + place_in_path_[zone] - 1, path.end(),
                              [&](FaceId a, FaceId b) { return flow(a) < flow(b); }));
    for (FaceId const id : path) place_in_path_[zone_of(id)] = 0;
  }

  ZoneGraph const& graph_;
  Vec3 direction_;
  std::vector<Faces> faces_;
  std::vector<std::uint32_t> ready_;
  std::vector<std::uint32_t> level_ = std::vector<std::uint32_t>(faces_.size());
  std::vector<std::uint32_t> place_in_path_;  ///< from 1
};

std::vector<std::uint32_t> ZoneGraph::levels(Vec3 direction) const {
  return Leveller(*this, direction).levels();
}

}  // namespace fluence::radiation
