#include "radiation/mesh/gmsh.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "radiation/mesh/connect.hpp"
#include "radiation/mesh/msh_checks.hpp"
#include "radiation/mesh/repair.hpp"

namespace fluence::radiation {
namespace {

using msh::Contents;
using msh::Element;

/// An entity names its groups once for all of its elements, so a short file can make vast sets.
void check_memberships(Contents const& contents, msh::Stream const& stream) {
  double memberships = 0;
  for (int const dimension : {2, 3}) {
    for (Element const& element : dimension == 2 ? contents.surfaces : contents.volumes) {
      memberships += contents.groups_of(dimension, element).size();
    }
  }
  double const elements = contents.surfaces.size() + contents.volumes.size();
  if (memberships <= max(1e7, 100 * elements)) return;
  stream.refuse_file(fmt::format("each element is in {:.0f} physical groups on average, and the "
                                 "limit is 100",
                                 memberships / elements),
                     "remove the groups that the input does not name");
}

void check_counts(Contents const& contents, msh::Stream const& stream) {
  if (contents.volumes.empty() && !contents.surfaces.empty() &&
      std::ranges::all_of(contents.nodes, [&](msh::Node const& node) {
        return node.point.z == contents.nodes[0].point.z;
      })) {
    stream.refuse_file("the mesh is 2D: it has no 3D elements, and Fluence solves only in 3D",
                       "extrude it by one layer, and make the two new faces reflecting");
  }
  if (contents.volumes.empty()) {
    stream.refuse_file("the mesh has no 3D elements",
                       "mesh it with Gmsh's option -3, and if there are physical groups, put the "
                       "volumes in one too");
  }
  if (contents.volumes.size() > most_zones) {
    stream.refuse_file(fmt::format("the mesh has over {} 3D elements", most_zones),
                       "make it coarser");
  }
  check_memberships(contents, stream);
}

/// Gathers the members of the physical groups of one dimension.
class Groups {
 public:
  Groups(Contents const& contents, int dimension) : contents_(contents), dimension_(dimension) {}

  void add(Element const& element, std::uint32_t member) {
    for (std::int64_t const group : contents_.groups_of(dimension_, element)) {
      members_[group].push_back(member);
    }
  }

  /// The groups that have members, in order of number. Those with one name are one set.
  std::vector<NamedSet> sets() const {
    std::vector<NamedSet> sets;
    std::map<std::string, std::size_t> indices;
    for (auto const& [group, members] : members_) {
      auto const named = contents_.names.find({dimension_, group});
      std::string const name =
          named == contents_.names.end() ? std::to_string(group) : named->second;
      auto const [entry, is_new] = indices.try_emplace(name, sets.size());
      if (is_new) sets.push_back({name, {}});
      std::vector<std::uint32_t>& all = sets[entry->second].members;
      all.insert(all.end(), members.begin(), members.end());
    }
    for (auto& [name, members] : sets) {
      std::sort(members.begin(), members.end());
      members.erase(std::unique(members.begin(), members.end()), members.end());
    }
    return sets;
  }

 private:
  Contents const& contents_;
  int dimension_;
  std::map<std::int64_t, std::vector<std::uint32_t>> members_;
};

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

/// For each volume element, the first with the same corners. Versions 1 and 2 repeat an element
/// for each of its groups, and reverse it for a group that has its volume with a minus sign.
std::vector<std::uint32_t> find_originals(std::vector<Element> const& elements) {
  std::vector<std::pair<std::array<std::uint32_t, most_corners>, std::uint32_t>> order;
  order.reserve(elements.size());
  for (std::uint32_t k = 0; k < elements.size(); ++k) {
    auto& nodes = order.emplace_back(elements[k].nodes, k).first;
    std::fill(nodes.begin() + elements[k].node_count, nodes.end(), no_node);
    std::sort(nodes.begin(), nodes.end());
  }
  std::sort(order.begin(), order.end());
  std::vector<std::uint32_t> originals(elements.size());
  for (std::size_t k = 0; k < order.size(); ++k) {
    bool const repeats = k > 0 && order[k].first == order[k - 1].first;
    originals[order[k].second] = repeats ? originals[order[k - 1].second] : order[k].second;
  }
  return originals;
}

/// Leaves one volume element for each zone, and returns the regions.
std::vector<NamedSet> merge_repeats(Contents& contents) {
  std::vector<Element>& elements = contents.volumes;
  std::vector const originals = find_originals(elements);
  std::vector<std::uint32_t> zones(elements.size());
  std::uint32_t count = 0;
  Groups regions(contents, 3);
  for (std::uint32_t k = 0; k < elements.size(); ++k) {
    bool const is_original = originals[k] == k;
    zones[k] = is_original ? count++ : zones[originals[k]];
    regions.add(elements[k], zones[k]);
    if (is_original) elements[zones[k]] = elements[k];
  }
  elements.resize(count);
  return regions.sets();
}

/// The mesh's number for each of the file's nodes, or no_node if no zone uses it.
std::vector<std::uint32_t> number_nodes(Contents const& contents) {
  std::vector<std::uint32_t> numbers(contents.nodes.size(), no_node);
  for (Element const& element : contents.volumes) {
    for (int k = 0; k < element.node_count; ++k) numbers[element.nodes[k]] = 0;
  }
  std::uint32_t count = 0;
  for (std::uint32_t& number : numbers) {
    if (number != no_node) number = count++;
  }
  return numbers;
}

Zone make_zone(Element const& element, std::vector<std::uint32_t> const& numbers) {
  Zone zone{shape_with_corners(element.node_count)};
  for (int k = 0; k < element.node_count; ++k) zone.nodes[k] = numbers[element.nodes[k]];
  return zone;
}

/// Surface elements that are inside the mesh, or apart from it, bound nothing.
std::vector<NamedSet> find_boundaries(Mesh const& mesh, Contents const& contents,
                                      std::vector<std::uint32_t> const& numbers) {
  FaceIndex const exterior(mesh, exterior_faces(mesh));
  Groups boundaries(contents, 2);
  for (Element const& element : contents.surfaces) {
    FaceNodes nodes{no_node, no_node, no_node, no_node};
    for (int k = 0; k < element.node_count; ++k) nodes[k] = numbers[element.nodes[k]];
    if (std::ranges::count(nodes, no_node) != 4 - element.node_count) continue;
    if (std::optional const face = exterior.find(nodes)) boundaries.add(element, *face);
  }
  return boundaries.sets();
}

void warn_of_curves(Mesh& mesh, std::vector<Element> const& elements, msh::Stream const& stream) {
  auto const first = std::ranges::find_if(elements, &Element::is_curved);
  if (first == elements.end()) return;
  mesh.warnings.push_back(fmt::format(
      "{}: {} of the {} elements have curved edges, as element {} does, and their zones have "
      "straight ones; make the mesh finer where the shape matters",
      stream.file(), std::ranges::count_if(elements, &Element::is_curved), elements.size(),
      first->tag));
}

}  // namespace

Mesh read_gmsh(std::filesystem::path const& file, double unit) {
  msh::Stream stream(file);
  Contents contents = msh::read_contents(stream);
  check_counts(contents, stream);
  uncollapse(contents);

  Mesh mesh;
  mesh.regions = merge_repeats(contents);
  std::vector const numbers = number_nodes(contents);
  std::vector<std::uint64_t> node_tags;
  for (std::size_t node = 0; node < numbers.size(); ++node) {
    if (numbers[node] == no_node) continue;
    mesh.nodes.push_back(unit * contents.nodes[node].point);
    node_tags.push_back(contents.nodes[node].tag);
  }
  mesh.zones.reserve(contents.volumes.size());
  for (Element const& element : contents.volumes) mesh.zones.push_back(make_zone(element, numbers));

  msh::Origin const origin{stream, contents.volumes, node_tags};
  msh::connect_checked(mesh, origin);
  mesh.boundaries = find_boundaries(mesh, contents, numbers);
  msh::join_touching_zones(mesh, origin);
  warn_of_curves(mesh, contents.volumes, stream);
  return mesh;
}

}  // namespace fluence::radiation
