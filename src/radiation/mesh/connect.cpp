#include "radiation/mesh/connect.hpp"

#include <algorithm>
#include <numeric>

namespace fluence::radiation {
namespace {

template <class Visit>
void for_each_face(Mesh const& mesh, Visit visit) {
  for (std::uint32_t zone = 0; zone < mesh.zones.size(); ++zone) {
    int const faces = face_count(mesh.zones[zone].shape);
    for (int face = 0; face < faces; ++face) visit(face_id(zone, face));
  }
}

/// All faces, grouped by their lowest node. Faces that match are in one group, and groups are
/// small.
struct FaceGroups {
  std::vector<FaceId> faces;
  std::vector<std::uint32_t> starts;  ///< of each node's group in `faces`, and one for the end
};

FaceGroups group_faces(Mesh const& mesh) {
  auto const lowest = [&](FaceId face) { return std::ranges::min(face_nodes(mesh, face)); };
  std::vector<std::uint32_t> starts(mesh.nodes.size() + 1);
  for_each_face(mesh, [&](FaceId face) { ++starts[lowest(face)]; });
  std::partial_sum(starts.begin(), starts.end(), starts.begin());
  std::vector<FaceId> faces(starts.back());
  for_each_face(mesh, [&](FaceId face) { faces[--starts[lowest(face)]] = face; });
  return {std::move(faces), std::move(starts)};
}

/// The nodes in ascending order, which is the same from both sides of a face.
FaceNodes sorted(FaceNodes nodes) {
  for (auto const& [low, high] : {std::pair{0, 1}, {2, 3}, {0, 2}, {1, 3}, {1, 2}}) {
    if (nodes[high] < nodes[low]) std::swap(nodes[low], nodes[high]);
  }
  return nodes;
}

/// Compares two faces of the same nodes. Those of neighbours run in opposite directions.
std::optional<Clash::Kind> compare_windings(FaceNodes const& a, FaceNodes const& b) {
  if (a[1] == no_node) return {};
  if (a[2] == no_node) return a[0] == b[0] ? std::optional(Clash::Kind::same_side) : std::nullopt;
  std::size_t const count = a[3] == no_node ? 3 : 4;
  std::size_t const start = std::ranges::find(b, a[0]) - b.begin();
  bool same = true;
  bool opposite = true;
  for (std::size_t k = 1; k < count; ++k) {
    same = same && a[k] == b[(start + k) % count];
    opposite = opposite && a[k] == b[(start + count - k) % count];
  }
  if (opposite) return {};
  return same ? Clash::Kind::same_side : Clash::Kind::twisted;
}

}  // namespace

std::optional<Clash> connect(Mesh& mesh) {
  for (Zone& zone : mesh.zones) zone.neighbours.fill(no_zone);
  FaceGroups const groups = group_faces(mesh);

  std::vector<std::pair<FaceNodes, FaceId>> group;
  for (std::size_t node = 0; node < mesh.nodes.size(); ++node) {
    group.clear();
    for (std::uint32_t k = groups.starts[node]; k < groups.starts[node + 1]; ++k) {
      group.emplace_back(sorted(face_nodes(mesh, groups.faces[k])), groups.faces[k]);
    }
    std::sort(group.begin(), group.end());

    for (std::size_t k = 0; k + 1 < group.size(); ++k) {
      if (group[k].first != group[k + 1].first) continue;
      FaceId const a = group[k].second;
      FaceId const b = group[k + 1].second;
      if (k + 2 < group.size() && group[k].first == group[k + 2].first) {
        return Clash{Clash::Kind::crowded, {zone_of(a), zone_of(b), zone_of(group[k + 2].second)}};
      }
      if (std::optional const kind = compare_windings(face_nodes(mesh, a), face_nodes(mesh, b))) {
        return Clash{*kind, {zone_of(a), zone_of(b)}};
      }
      mesh.zones[zone_of(a)].neighbours[face_of(a)] = zone_of(b);
      mesh.zones[zone_of(b)].neighbours[face_of(b)] = zone_of(a);
    }
  }
  return {};
}

std::vector<FaceId> exterior_faces(Mesh const& mesh) {
  std::vector<FaceId> exterior;
  for_each_face(mesh, [&](FaceId id) {
    if (mesh.zones[zone_of(id)].neighbours[face_of(id)] == no_zone) exterior.push_back(id);
  });
  return exterior;
}

FaceIndex::FaceIndex(Mesh const& mesh, std::vector<FaceId> const& faces) {
  entries_.reserve(faces.size());
  for (FaceId const id : faces) entries_.emplace_back(sorted(face_nodes(mesh, id)), id);
  std::sort(entries_.begin(), entries_.end());
}

std::optional<FaceId> FaceIndex::find(FaceNodes const& nodes) const {
  std::pair const least{sorted(nodes), FaceId{0}};
  auto const entry = std::lower_bound(entries_.begin(), entries_.end(), least);
  if (entry == entries_.end() || entry->first != least.first) return {};
  return entry->second;
}

}  // namespace fluence::radiation
