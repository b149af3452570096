#include "radiation/mesh/msh_contacts.hpp"

#include <algorithm>

#include "core/units.hpp"
#include "parallel/all_to_all.hpp"
#include "radiation/mesh/connect.hpp"
#include "radiation/mesh/corners.hpp"
#include "radiation/mesh/repair.hpp"

namespace fluence::radiation::msh {
namespace {

/// How far a box reaches along x, y and z, and against them.
using Reach = std::array<double, 6>;

/// With a margin that is wider than any gap across which zones count as touching.
Reach reach_of(ZoneRecord const& zone) {
  ZoneSite const site = site_of(zone);
  double const margin = 1e-5 * norm(site.high - site.low);
  return {site.high.x + margin, site.high.y + margin, site.high.z + margin,
          margin - site.low.x,  margin - site.low.y,  margin - site.low.z};
}

bool boxes_meet(double const* a, double const* b) {
  for (std::size_t i = 0; i < 6; ++i) {
    if (a[i] + b[(i + 3) % 6] < 0) return false;
  }
  return true;
}

/// The zones that a rank holds, and any other with an exterior face that may lie against its own.
/// The inner faces of those then seem exterior too, but nothing here covers them.
Piece with_nearby_zones(std::vector<ZoneRecord> const& records, Piece const& held,
                        parallel::World const& world) {
  if (world.size() == 1) return held;
  std::vector<double> boxes(std::size_t{6} * world.size(), -infinity);
  auto const box = [&](int rank) { return &boxes[std::size_t{6} * rank]; };
  for (ZoneRecord const& zone : records) {
    if (zone.owner != world.rank()) continue;
    Reach const reach = reach_of(zone);
    for (std::size_t i = 0; i < 6; ++i) box(zone.owner)[i] = max(box(zone.owner)[i], reach[i]);
  }
  world.largest(boxes);
  std::vector<int> near;
  for (int rank = 0; rank < world.size(); ++rank) {
    if (rank != world.rank() && boxes_meet(box(rank), box(world.rank()))) near.push_back(rank);
  }

  parallel::Outbox<ZoneRecord> copies;
  std::uint32_t last = no_zone;
  for (FaceId const face : exterior_faces(held.mesh)) {
    if (!held.share.owns(zone_of(face)) || std::exchange(last, zone_of(face)) == zone_of(face))
      continue;
    Reach const reach = reach_of(records[last]);
    for (int const rank : near) {
      if (boxes_meet(reach.data(), box(rank))) copies.add(rank, records[last]);
    }
  }
  std::vector<ZoneRecord> all = records;
  add_zones(std::move(copies).send(world), all);
  Piece piece(all, world.rank());
  connect(piece.mesh);
  return piece;
}

/// This rank's own zones, with their nodes merged.
std::vector<ZoneRecord> merge_nodes(std::vector<ZoneRecord> zones, Piece const& nearby,
                                    parallel::World const& world) {
  std::array shortest{-shortest_edge(nearby.mesh)};
  world.largest(shortest);
  std::vector const kept = find_coincident(nearby.mesh.nodes, -1e-6 * shortest[0]);
  std::erase_if(zones, [&](ZoneRecord const& zone) { return zone.owner != world.rank(); });
  for (ZoneRecord& zone : zones) {
    Zone const& placed = nearby.mesh.zones[nearby.share.place_of(zone.number)];
    for (int k = 0; k < corner_count(zone.shape); ++k) {
      zone.nodes[k] = nearby.share.node_numbers[kept[placed.nodes[k]]];
      zone.points[k] = nearby.mesh.nodes[kept[placed.nodes[k]]];
    }
  }
  return zones;
}

/// Whether zones whose nodes have been merged are as sound as those that needed no merging.
bool connect_merged(Piece& piece, std::vector<Membership> const& boundaries) {
  Mesh& mesh = piece.mesh;
  for (Zone const& zone : mesh.zones) {
    ZoneGeometry const geometry = geometry_of(mesh, zone);
    for (int k = 0; k < corner_count(zone.shape); ++k) {
      if (!(geometry.corners[k].volume > 0)) return false;
    }
  }
  if (connect(mesh)) return false;
  for (auto const& [face, entity] : boundaries) {
    Zone const& zone = mesh.zones[piece.share.place_of(zone_of(face))];
    if (zone.neighbours[face_of(face)] != no_zone) return false;
  }
  return !find_split_quadrilateral(mesh);
}

}  // namespace

bool join_touching_zones(std::vector<ZoneRecord>& records, Piece& held,
                         std::vector<Membership> const& boundaries, Stream const& stream) {
  parallel::World const& world = stream.world();
  Piece const nearby = with_nearby_zones(records, held, world);
  std::optional const contact = find_covered_face(nearby.mesh);
  if (world.all(!contact)) return false;

  records = with_ghosts(merge_nodes(std::move(records), nearby, world), world);
  held = Piece(records, world.rank());
  if (world.all(connect_merged(held, boundaries)) &&
      world.all(!find_covered_face(with_nearby_zones(records, held, world).mesh))) {
    return true;
  }
  stream.check_together([&] {
    if (contact) nearby.refuse_contact(*contact, stream);
  });
  return false;
}

}  // namespace fluence::radiation::msh
