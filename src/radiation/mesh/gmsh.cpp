#include "radiation/mesh/gmsh.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <tuple>

#include "core/units.hpp"
#include "parallel/all_to_all.hpp"
#include "radiation/mesh/msh_contacts.hpp"
#include "radiation/mesh/msh_planar.hpp"
#include "radiation/mesh/repair.hpp"

// Until the end, a node's number is its place in the file.
namespace fluence::radiation {
namespace {

using msh::Contents;
using msh::Element;

void check_counts(Contents const& contents, msh::Stream const& stream) {
  std::array<double, 3> sums{1.0 * contents.volumes.size(), 1.0 * contents.surfaces.size()};
  for (int const dimension : {2, 3}) {
    for (Element const& element : dimension == 2 ? contents.surfaces : contents.volumes) {
      sums[2] += contents.groups_of(dimension, element.entity).size();
    }
  }
  stream.world().sum(sums);
  auto const [volumes, surfaces, memberships] = sums;
  if (volumes == 0) {
    stream.refuse_file(
        "the mesh has no 3D elements, and is not a 2D mesh in a plane of one z",
        "mesh it with Gmsh's option -3 or -2, and if there are physical groups, put the "
        "volumes or surfaces in one too");
  }
  if (volumes > most_zones) {
    stream.refuse_file(fmt::format("the mesh has over {} 3D elements", most_zones),
                       "make it coarser");
  }
  // An entity names its groups once for all of its elements, so a short file can make vast sets.
  if (memberships <= max(1e7, 100 * (volumes + surfaces))) return;
  stream.refuse_file(fmt::format("each element is in {:.0f} physical groups on average, and the "
                                 "limit is 100",
                                 memberships / (volumes + surfaces)),
                     "remove the groups that the input does not name");
}

void check_geometry(Geometry asked, Geometry found, msh::Stream const& stream) {
  if (dimensions_of(asked) == dimensions_of(found)) return;
  stream.refuse_file(fmt::format("the mesh is {}D, and mesh.geometry is \"{}\"",
                                 dimensions_of(found), name_of(asked)),
                     found == Geometry::xyz
                         ? "remove that key, or give a mesh of triangles and quadrilaterals"
                         : R"(use "xy" or "rz")");
}

/// Gives elements that repeat a node the simpler shapes that they have.
void uncollapse(Contents& contents) {
  for (Element& element : contents.volumes) {
    Zone const zone = uncollapsed({shape_with_corners(element.node_count), element.nodes});
    element.node_count = corner_count(zone.shape);
    element.nodes = zone.nodes;
  }
  for (Element& element : contents.surfaces) {
    auto const first = element.nodes.begin();
    element.node_count = static_cast<int>(std::unique(first, first + element.node_count) - first);
    if (element.nodes[element.node_count - 1] == element.nodes[0]) --element.node_count;
  }
}

ZoneRecord record_of(Element const& element, std::vector<msh::Node> const& nodes, double unit) {
  ZoneRecord zone;
  zone.shape = shape_with_corners(element.node_count);
  zone.origin = {element.tag, element.position, element.entity, {}, element.is_curved};
  for (int k = 0; k < element.node_count; ++k) {
    msh::Node const& node = nodes[element.nodes[k]];
    zone.nodes[k] = node.place;
    zone.points[k] = unit * node.point;
    zone.origin.node_tags[k] = node.tag;
    zone.site = zone.site + (1.0 / element.node_count) * zone.points[k];
  }
  return zone;
}

/// Makes each element that has the corners of an earlier one a repeat of that. Versions 1 and 2
/// list an element for each of its groups, and reverse it for a group that has it with a minus
/// sign.
std::vector<ZoneRecord> find_repeats(std::vector<ZoneRecord> zones, parallel::World const& world) {
  std::vector<int> ranks(zones.size());
  std::ranges::transform(zones, ranks.begin(), [&](ZoneRecord const& zone) {
    return parallel::rank_of_key(std::ranges::min(zone.corner_nodes()), world);
  });
  zones = parallel::AllToAll(world, ranks).send(std::move(zones));

  std::vector<std::tuple<std::array<std::uint32_t, most_corners>, std::uint64_t, std::uint32_t>>
      order;
  order.reserve(zones.size());
  for (std::uint32_t k = 0; k < zones.size(); ++k) {
    auto& nodes = std::get<0>(order.emplace_back(zones[k].nodes, zones[k].origin.position, k));
    std::fill(nodes.begin() + corner_count(zones[k].shape), nodes.end(), no_node);
    std::sort(nodes.begin(), nodes.end());
  }
  std::sort(order.begin(), order.end());
  for (std::size_t k = 1; k < order.size(); ++k) {
    if (std::get<0>(order[k]) != std::get<0>(order[k - 1])) continue;
    ZoneRecord& repeat = zones[std::get<2>(order[k])];
    std::int64_t const entity = repeat.origin.entity;
    repeat = zones[std::get<2>(order[k - 1])];
    repeat.origin.entity = entity;
    repeat.origin.is_repeat = true;
  }
  return zones;
}

/// The volume elements as sound zones, numbered in the file's order, and on any ranks.
std::vector<ZoneRecord> make_zones(Contents& contents, double unit, msh::Stream const& stream) {
  std::vector<ZoneRecord> zones;
  zones.reserve(contents.volumes.size());
  for (Element const& element : contents.volumes)
    zones.push_back(record_of(element, contents.nodes, unit));
  contents.volumes = {};
  zones = find_repeats(std::move(zones), stream.world());
  stream.check_together([&] {
    for (ZoneRecord& zone : zones) msh::orient_and_check(zone, stream);
  });
  std::vector<std::uint64_t> positions(zones.size());
  std::ranges::transform(zones, positions.begin(),
                         [](ZoneRecord const& zone) { return zone.origin.position; });
  std::vector const numbers = parallel::number_keys(std::move(positions), stream.world()).numbers;
  for (std::size_t i = 0; i < zones.size(); ++i) zones[i].number = numbers[i];
  return zones;
}

/// Counts the whole mesh, and numbers its nodes without gaps.
Share counted(Share share, Mesh const& mesh, parallel::World const& world) {
  std::array<double, 2> sums{};
  for (std::size_t z = 0; z < mesh.zones.size(); ++z) {
    if (share.owns(z)) sums = {sums[0] + 1, sums[1] + corner_count(mesh.zones[z].shape)};
  }
  world.sum(sums);
  auto const [numbers, nodes] =
      parallel::number_keys({share.node_numbers.begin(), share.node_numbers.end()}, world);
  share.node_numbers.assign(numbers.begin(), numbers.end());
  share.whole = {static_cast<std::uint64_t>(sums[0]), nodes, static_cast<std::uint64_t>(sums[1])};
  return share;
}

void warn_of_curves(msh::Piece& held, msh::Stream const& stream) {
  std::array count{0.0};
  std::string first;               // the tag of this rank's
  std::array earliest{-infinity};  // its number, negated
  for (std::size_t z = 0; z < held.origins.size(); ++z) {
    if (!held.share.owns(z) || !held.origins[z].is_curved || ++count[0] > 1) continue;
    first = std::to_string(held.origins[z].tag);
    earliest = {-1.0 * held.share.zone_numbers[z]};
  }
  double const own = earliest[0];
  stream.world().sum(count);
  if (count[0] == 0) return;
  stream.world().largest(earliest);
  held.mesh.warnings.push_back(fmt::format(
      "{}: {:.0f} of the {} elements have curved edges, as element {} does, and their zones have "
      "straight ones; make the mesh finer where the shape matters",
      stream.file(), count[0], held.share.whole.zones,
      parallel::Ranks(stream.world()).first_text(own == earliest[0] ? first : "")));
}

}  // namespace

std::pair<Mesh, Share> read_gmsh(std::filesystem::path const& file, double unit,
                                 parallel::World const& world, PartitionCosts const& costs,
                                 std::optional<Geometry> geometry) {
  msh::Stream stream(file, world);
  Contents contents = msh::read_contents(stream);
  uncollapse(contents);
  Geometry const found = msh::is_planar(contents, world) ? Geometry::xy : Geometry::xyz;
  if (found == Geometry::xy) msh::extrude(contents, geometry.value_or(found), stream);
  check_counts(contents, stream);
  check_geometry(geometry.value_or(found), found, stream);

  std::vector<ZoneRecord> zones = send_to_owners(make_zones(contents, unit, stream), costs, world);
  std::vector<msh::Membership> regions;
  regions.reserve(zones.size());
  for (ZoneRecord const& zone : zones) regions.push_back({zone.number, zone.origin.entity});
  zones = with_ghosts(std::move(zones), world);
  msh::Piece held(zones, world.rank());
  stream.check_together([&] { held.connect_checked(stream); });
  std::vector<msh::Membership> boundaries = find_surfaces(held, contents, world);
  std::erase_if(boundaries,
                [&](msh::Membership face) { return contents.groups_of(2, face.entity).empty(); });

  Share const unmerged = counted(held.share, held.mesh, world);
  bool const is_joined = join_touching_zones(zones, held, boundaries, stream);
  held.share = is_joined ? counted(held.share, held.mesh, world) : unmerged;
  regions = with_those_of_ghosts(std::move(regions), held.share, world);
  held.mesh.regions = name_sets(regions, 3, held.share, contents, world);
  held.mesh.boundaries = name_sets(boundaries, 2, held.share, contents, world);
  if (is_joined) {
    held.mesh.warnings.push_back(fmt::format(
        "{}: elements touch without sharing their nodes, so {} nodes are merged with others at the "
        "same points, and radiation crosses there",
        stream.file(),
        (unmerged.whole.nodes - held.share.whole.nodes) / (found == Geometry::xy ? 2 : 1)));
  }
  warn_of_curves(held, stream);
  for (ZoneOrigin const& origin : held.origins) held.mesh.tags.push_back(origin.tag);
  if (found == Geometry::xy) {
    msh::flatten(held.mesh, held.share);
    held.share = counted(held.share, held.mesh, world);
  }
  held.mesh.geometry = geometry.value_or(found);
  return {std::move(held.mesh), std::move(held.share)};
}

}  // namespace fluence::radiation
