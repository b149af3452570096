#include "radiation/mesh/gmsh.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>
#include <tuple>

#include "radiation/mesh/connect.hpp"
#include "radiation/mesh/msh_checks.hpp"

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

/// For each volume element, the first that it repeats for the sake of another group, or else
/// itself. A repeat within one group is a fault, and is left for the checks to find.
std::vector<std::uint32_t> find_originals(Contents const& contents) {
  std::vector<Element> const& elements = contents.volumes;
  std::vector<std::uint32_t> originals(elements.size());
  std::iota(originals.begin(), originals.end(), 0);
  if (!contents.repeats_elements) return originals;

  auto const identity = [&](std::uint32_t k) {
    return std::tie(elements[k].nodes, elements[k].node_count);
  };
  std::vector<std::uint32_t> order = originals;
  std::sort(order.begin(), order.end(), [&](std::uint32_t a, std::uint32_t b) {
    return std::pair(identity(a), elements[a].entity) < std::pair(identity(b), elements[b].entity);
  });
  for (auto run = order.begin(); run != order.end();) {
    auto const end = std::find_if(run, order.end(),
                                  [&](std::uint32_t k) { return identity(k) != identity(*run); });
    auto const same_group = std::adjacent_find(run, end, [&](std::uint32_t a, std::uint32_t b) {
      return elements[a].entity == elements[b].entity;
    });
    std::uint32_t const first = *std::min_element(run, end);
    for (; run != end; ++run) {
      if (same_group == end) originals[*run] = first;
    }
  }
  return originals;
}

/// Leaves one volume element for each zone, and returns the regions.
std::vector<NamedSet> merge_repeats(Contents& contents) {
  std::vector<Element>& elements = contents.volumes;
  std::vector const originals = find_originals(contents);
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
  Zone zone;
  for (Shape const shape : {Shape::tetrahedron, Shape::pyramid, Shape::prism, Shape::hexahedron}) {
    if (corner_count(shape) == element.node_count) zone.shape = shape;
  }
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

}  // namespace

Mesh read_gmsh(std::filesystem::path const& file, double unit) {
  msh::Stream stream(file);
  Contents contents = msh::read_contents(stream);
  check_counts(contents, stream);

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

  msh::connect_checked(mesh, {stream, contents.volumes, node_tags});
  mesh.boundaries = find_boundaries(mesh, contents, numbers);
  return mesh;
}

}  // namespace fluence::radiation
