#include "radiation/coupling/local_mesh.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <set>

#include "core/error.hpp"
#include "parallel/all_to_all.hpp"
#include "radiation/coupling/mesh_motion.hpp"
#include "radiation/mesh/connect.hpp"
#include "radiation/mesh/distribute.hpp"
#include "radiation/model/shared_fault.hpp"

namespace fluence::radiation {
namespace {

class MeshJoiner {
 public:
  MeshJoiner(LocalMesh const& local, Geometry geometry, parallel::World const& world,
             NodePlaces& places)
      : local_(local),
        geometry_(geometry),
        world_(world),
        places_(places),
        node_count_(local.nodes.size() / 3) {}

  std::pair<Mesh, Share> join() {
    std::vector<ZoneRecord> zones;
    check_together(world_, [&] { zones = list_zones(); });
    MeshCounts const whole = number(zones);
    std::tie(mesh_, share_) = assemble(with_ghosts(std::move(zones), world_), world_.rank());
    share_.whole = whole;
    mesh_.geometry = geometry_;
    first_own_ = std::ranges::find(share_.owners, world_.rank()) - share_.owners.begin();
    for (std::uint32_t& place : places_) {
      if (place == no_node) continue;
      place = std::ranges::lower_bound(share_.node_numbers, place) - share_.node_numbers.begin();
    }
    mesh_.nodes = NodeExchange(mesh_, share_, places_, world_).gather(local_.nodes);
    check_together(world_, [&] { connect_zones(); });
    name_regions();
    name_boundaries();
    return {std::move(mesh_), std::move(share_)};
  }

 private:
  [[noreturn]] void refuse(std::string const& cause, char const* remedy) const {
    throw InputError({named_on_rank("the mesh", world_)}, cause, remedy);
  }

  void check_node(std::uint32_t node, std::string const& user) const {
    if (node < node_count_) return;
    refuse(fmt::format("{} has node {}, and there are {} nodes", user, node, node_count_),
           "count each rank's nodes from 0");
  }

  /// Their nodes are still numbered as the caller has them.
  std::vector<ZoneRecord> list_zones() const {
    if (local_.nodes.size() % 3 != 0) {
      refuse(fmt::format("the nodes have {} coordinates", local_.nodes.size()),
             "give x, y and z for each");
    }
    if (local_.node_ids.size() != node_count_ && (world_.size() > 1 || !local_.node_ids.empty())) {
      refuse(fmt::format("there are {} nodes and {} node_ids", node_count_, local_.node_ids.size()),
             "give each a number that is the same on all ranks that have it");
    }
    std::vector<std::uint32_t> counts = local_.node_counts;
    if (counts.empty()) counts.push_back(1U << dimensions_of(geometry_));
    constexpr char const* counts_remedy = "give node_counts for each zone, or one for all";
    std::vector<ZoneRecord> zones;
    std::size_t first = 0;
    while (counts.size() == 1 ? first < local_.zone_nodes.size() : zones.size() < counts.size()) {
      std::uint32_t const count = counts[counts.size() == 1 ? 0 : zones.size()];
      if (first + count > local_.zone_nodes.size()) {
        refuse(fmt::format("zone_nodes ends within zone {}", zones.size()), counts_remedy);
      }
      zones.push_back(zone_of_nodes(zones.size(), {local_.zone_nodes.data() + first, count}));
      first += count;
    }
    if (first < local_.zone_nodes.size()) {
      refuse(fmt::format("zone_nodes goes on after its {} zones", zones.size()), counts_remedy);
    }
    return zones;
  }

  Shape shape_of(std::uint32_t zone, std::size_t nodes) const {
    int const dimensions = dimensions_of(geometry_);
    if (dimensions == 1 && nodes == 2) return Shape::segment;
    if (dimensions == 2 && nodes == 3) return Shape::triangle;
    if (dimensions == 2 && nodes == 4) return Shape::quadrilateral;
    if (dimensions == 3 && nodes >= 4 && nodes <= 8 && nodes != 7) return shape_with_corners(nodes);
    refuse(fmt::format("zone {} has {} nodes, in {} geometry", zone, nodes, name_of(geometry_)),
           std::array{"give it 2", "give it 3 or 4", "give it 4, 5, 6 or 8"}[dimensions - 1]);
  }

  ZoneRecord zone_of_nodes(std::uint32_t number, std::span<std::uint32_t const> nodes) const {
    ZoneRecord zone{number, world_.rank(), shape_of(number, nodes.size()), {}, {}, {}};
    for (std::size_t c = 0; c < nodes.size(); ++c) {
      if (nodes[c] >= node_count_) check_node(nodes[c], fmt::format("zone {}", number));
      if (std::ranges::count(nodes, nodes[c]) > 1) {
        refuse(fmt::format("zone {} has node {} twice", number, nodes[c]),
               "give a collapsed zone as a shape with fewer nodes");
      }
      double const* const point = &local_.nodes[std::size_t{3} * nodes[c]];
      zone.nodes[c] = nodes[c];
      zone.points[c] = {point[0], point[1], point[2]};
      zone.site = zone.site + (1.0 / nodes.size()) * zone.points[c];
    }
    return zone;
  }

  /// Gives zones and nodes their numbers in the whole mesh, and leaves the nodes' in `places_`.
  MeshCounts number(std::vector<ZoneRecord>& zones) {
    places_.assign(node_count_, no_node);
    for (std::uint32_t const node : local_.zone_nodes) places_[node] = 0;
    std::vector<std::uint64_t> keys;
    for (std::size_t node = 0; node < node_count_; ++node) {
      if (places_[node] == 0)
        keys.push_back(local_.node_ids.empty() ? node : local_.node_ids[node]);
    }
    parallel::Numbering const nodes = parallel::number_keys(std::move(keys), world_);
    auto next = nodes.numbers.begin();
    for (std::uint32_t& place : places_) {
      if (place == 0) place = *next++;
    }

    parallel::Ranks const ranks(world_);
    parallel::ScanResult const all = ranks.exclusive_scan(zones.size());
    if (all.total == 0 || all.total > most_zones) {
      throw InputError({"the mesh"}, fmt::format("it has {} zones", all.total),
                       fmt::format("give from 1 to {}", most_zones));
    }
    own_zones_ = zones.size();
    for (ZoneRecord& zone : zones) {
      zone.number += all.first;
      for (int c = 0; c < corner_count(zone.shape); ++c) zone.nodes[c] = places_[zone.nodes[c]];
    }
    return {all.total, nodes.count, ranks.exclusive_scan(local_.zone_nodes.size()).total};
  }

  void connect_zones() {
    if (std::optional<std::uint32_t> const zone = first_inverted_zone(mesh_, share_)) {
      refuse(fmt::format("zone {} has a corner that is flat or inside out", *zone),
             "list its nodes in Gmsh's order, which is anticlockwise in a plane");
    }
    std::optional<Clash> const clash = connect(mesh_);
    if (!clash) return;
    std::vector<std::string> zones;
    for (std::uint32_t const z : clash->zones) {
      zones.push_back(share_.owns(z) ? fmt::format("zone {}", z - first_own_)
                                     : fmt::format("a zone of rank {}", share_.owners[z]));
    }
    refuse(fmt::format("{} overlap at a face", fmt::join(zones, " and ")),
           "give each zone on one rank alone, and each node an id of its own");
  }

  /// The names that any rank has, in the same order on all.
  template <class Sets>
  std::vector<std::string> names_in(Sets const& sets) const {
    check_together(world_, [&] {
      if (sets.contains("")) refuse("a region or boundary has no name", "give it one");
    });
    std::set<std::string> left;
    for (auto const& set : sets) left.insert(set.first);
    std::vector<std::string> names;
    while (!world_.all(left.empty())) {
      names.push_back(parallel::Ranks(world_).first_text(left.empty() ? "" : *left.begin()));
      left.erase(names.back());
    }
    return names;
  }

  /// Other ranks' zones are in their regions too.
  void name_regions() {
    parallel::AllToAll const owners(world_, share_.owners);
    std::vector<std::uint32_t> const asked = owners.send(share_.zone_numbers);
    for (std::string const& name : names_in(local_.regions)) {
      std::vector<std::uint8_t> is_inside(own_zones_);
      check_together(world_, [&] {
        if (!local_.regions.contains(name)) return;
        for (std::uint32_t const zone : local_.regions.at(name)) {
          if (zone >= own_zones_) {
            refuse(fmt::format("region '{}' has zone {}, and there are {} zones", name, zone,
                               own_zones_),
                   "count each rank's zones from 0");
          }
          is_inside[zone] = 1;
        }
      });
      std::vector<std::uint8_t> answers(asked.size());
      for (std::size_t i = 0; i < asked.size(); ++i) {
        answers[i] = is_inside[asked[i] - share_.zone_numbers[first_own_]];
      }
      answers = owners.answer(std::move(answers));
      NamedSet& region = mesh_.regions.emplace_back(NamedSet{name, {}});
      for (std::uint32_t z = 0; z < answers.size(); ++z) {
        if (answers[z] != 0) region.members.push_back(z);
      }
    }
  }

  void name_boundaries() {
    std::vector<FaceId> outside = exterior_faces(mesh_);
    std::erase_if(outside, [&](FaceId face) { return !share_.owns(zone_of(face)); });
    FaceIndex const index(mesh_, outside);
    for (std::string const& name : names_in(local_.boundaries)) {
      std::set<FaceId> faces;
      check_together(world_, [&] {
        if (!local_.boundaries.contains(name)) return;
        for (auto const& nodes : local_.boundaries.at(name)) faces.insert(find(index, name, nodes));
      });
      mesh_.boundaries.push_back({name, {faces.begin(), faces.end()}});
    }
  }

  FaceId find(FaceIndex const& index, std::string const& boundary,
              std::vector<std::uint32_t> const& nodes) const {
    FaceNodes face{no_node, no_node, no_node, no_node};
    for (std::size_t k = 0; k < nodes.size() && nodes.size() <= face.size(); ++k) {
      check_node(nodes[k], fmt::format("boundary '{}'", boundary));
      face[k] = places_[nodes[k]];
    }
    if (std::optional<FaceId> const found = index.find(face)) return *found;
    refuse(fmt::format("boundary '{}' has the nodes {}, which are no face on the outside", boundary,
                       nodes),
           "list only faces of the rank's own zones that have no zone beyond");
  }

  LocalMesh const& local_;
  Geometry geometry_;
  parallel::World const& world_;
  NodePlaces& places_;
  std::size_t node_count_;
  std::size_t own_zones_ = 0;
  std::size_t first_own_ = 0;  ///< among the zones held; the rest of them follow it
  Mesh mesh_;
  Share share_;
};

}  // namespace

std::pair<Mesh, Share> join_meshes(LocalMesh const& local, Geometry geometry,
                                   parallel::World const& world, NodePlaces& places) {
  return MeshJoiner(local, geometry, world, places).join();
}

LocalMesh own_part(Mesh const& mesh, Share const& share, NodePlaces& places) {
  LocalMesh local;
  for (std::size_t z = 0; z < mesh.zones.size(); ++z) {
    if (!share.owns(z)) continue;
    Zone const& zone = mesh.zones[z];
    local.node_counts.push_back(corner_count(zone.shape));
    local.zone_nodes.insert(local.zone_nodes.end(), zone.nodes.begin(),
                            zone.nodes.begin() + corner_count(zone.shape));
  }
  std::vector<std::uint32_t> numbers(mesh.nodes.size(), no_node);
  for (std::uint32_t const node : local.zone_nodes) numbers[node] = 0;
  places.clear();
  for (std::uint32_t node = 0; node < numbers.size(); ++node) {
    if (numbers[node] == no_node) continue;
    numbers[node] = places.size();
    places.push_back(node);
    auto const [x, y, z] = mesh.nodes[node];
    local.nodes.insert(local.nodes.end(), {x, y, z});
    local.node_ids.push_back(share.node_numbers[node]);
  }
  for (std::uint32_t& node : local.zone_nodes) node = numbers[node];
  return local;
}

}  // namespace fluence::radiation
