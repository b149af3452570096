#include "radiation/mesh/msh_contents.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "core/encoding.hpp"
#include "radiation/mesh/msh_nodes.hpp"

namespace fluence::radiation::msh {
namespace {

constexpr std::string_view save_as_4_1 = "save it with Gmsh's option -format msh41";

struct ElementType {
  std::int64_t number;
  int dimension;
  int nodes;
};

/// Point, line, triangle, quadrilateral, tetrahedron, hexahedron, prism and pyramid.
constexpr ElementType first_order_types[]{{15, 0, 1}, {1, 1, 2}, {2, 2, 3}, {3, 2, 4},
                                          {4, 3, 4},  {5, 3, 8}, {6, 3, 6}, {7, 3, 5}};

/// What is between the first quote and the last, or else the whole.
std::string_view unquoted(std::string_view text) {
  std::size_t const last = text.rfind('"');
  return text.starts_with('"') && last > 0 ? text.substr(1, last - 1) : text;
}

class Parser {
 public:
  explicit Parser(Stream& stream) : in_(stream) {}

  Contents parse() && {
    read_format();
    while (std::optional const section = in_.open_section()) {
      if (read_section(*section)) {
        in_.close_section();
      } else {
        in_.skip_section();
      }
    }
    refuse_lone_partition();
    NodeIndex const index(contents_.nodes, in_);
    index.link(contents_.surfaces, surface_nodes_);
    index.link(contents_.volumes, volume_nodes_);
    contents_.repeats_elements = version_2_;
    return std::move(contents_);
  }

 private:
  void read_format() {
    std::optional section = in_.open_section();
    // MSH 1 begins with $NOD.
    while (section && section != "MeshFormat" && section != "Nodes" && section != "NOD") {
      in_.skip_section();
      section = in_.open_section();
    }
    if (section != "MeshFormat") {
      in_.refuse_file("the file does not begin with $MeshFormat, so is not MSH 2.2 or 4.1",
                      save_as_4_1);
    }
    double const version = in_.real();
    version_2_ =
        version >= 2 && version <= 2.2;  // other programs give all three names to one layout
    if (!version_2_ && version != 4.1) {
      in_.refuse(fmt::format("MSH version {} is not supported, only 2.2 and 4.1", version),
                 save_as_4_1);
    }
    std::int64_t const file_type = in_.integer();
    std::int64_t const data_size = in_.integer();
    if (file_type == 1 && (data_size == 8 || (data_size == 4 && !version_2_))) {
      in_.rest_of_line();
      in_.begin_binary(data_size);
    } else if (file_type != 0) {
      in_.refuse(fmt::format("file type {} with data size {} is unknown", file_type, data_size),
                 save_as_4_1);
    }
    in_.close_section();
  }

  /// Returns false for a section that says nothing about the mesh.
  bool read_section(std::string_view name) {
    if (name == "PhysicalNames") {
      read_names();
    } else if (name == "Nodes" || name == "ParametricNodes") {
      version_2_ ? read_nodes_2(name != "Nodes") : read_nodes_4();
    } else if (name == "Elements") {
      version_2_ ? read_elements_2() : read_elements_4();
    } else if (!version_2_ && (name == "Entities" || name == "PartitionedEntities")) {
      read_entities_4(name != "Entities");
    } else {
      return false;
    }
    return true;
  }

  void read_names() {
    for (std::uint64_t left = count_line(3); left > 0; --left) {
      std::int64_t const dimension = in_.text_integer();
      std::int64_t const group = group_number(in_.text_integer());
      std::string_view const name = unquoted(in_.rest_of_line());
      if (!name.empty()) contents_.names[{dimension, group}] = as_utf8(name);
    }
  }

  // MSH 2.2 lists nodes and elements one by one.

  void read_nodes_2(bool parametric) {
    for (std::uint64_t left = count_line(4); left > 0; --left) {
      std::uint64_t const tag = read_tag();
      contents_.nodes.push_back({tag, read_point(tag)});
      if (parametric) {
        std::int64_t const dimension = in_.integer();
        skip_integers(1);
        if (dimension == 1 || dimension == 2) skip_reals(dimension);
      }
    }
  }

  void read_elements_2() {
    // A binary file gives the type and the number of labels once for a run of elements.
    std::uint64_t run = 0;
    std::int64_t type_number = 0;
    std::uint64_t labels = 0;
    for (std::uint64_t left = count_line(2); left > 0; --left) {
      while (in_.binary() && run == 0) {
        type_number = in_.integer();
        run = in_.checked_count(in_.integer(), 2);
        labels = in_.checked_count(in_.integer(), 1);
      }
      Element element = begin_element();
      if (in_.binary()) {
        --run;
      } else {
        type_number = in_.integer();
        labels = in_.count(1);
      }
      ElementType const type = find_type(type_number, element);
      // Its group, its entity, a count of partitions, its own, and those that it is a ghost in.
      for (std::uint64_t i = 0; i < labels; ++i) {
        std::int64_t const label = group_number(in_.integer());
        if (i == 0) element.entity = label;
        if (i == 3 && type.dimension == 3) filled_partitions_.insert(label);
        if (i >= 3) partitions_ = max<std::uint64_t>(partitions_, label);
      }
      if (element.entity != 0) {
        contents_.groups.try_emplace({type.dimension, element.entity}, 1, element.entity);
      }
      finish_element(element, type);
    }
  }

  // MSH 4.1 lists them in blocks, one for each entity: a point, curve, surface or volume.

  void read_entities_4(bool partitioned) {
    if (partitioned) {
      partitions_ = in_.size();
      skip_integers(2 * in_.count(2));  // ghost entities
    }
    std::array<std::uint64_t, 4> counts{};
    for (std::uint64_t& count : counts) count = in_.count(5);
    for (int dimension = 0; dimension <= 3; ++dimension) {
      for (std::uint64_t left = counts[dimension]; left > 0; --left) {
        read_entity_4(dimension, partitioned);
      }
    }
  }

  void read_entity_4(int dimension, bool partitioned) {
    std::int64_t const tag = in_.integer();
    std::int64_t parent_dimension = dimension;
    if (partitioned) {
      parent_dimension = in_.integer();
      skip_integers(1);  // the parent
      for (std::uint64_t left = in_.count(1); left > 0; --left) {
        std::int64_t const partition = in_.integer();
        if (dimension == 3) partition_of_volume_[tag] = partition;
      }
    }
    skip_reals(dimension == 0 ? 3 : 6);  // the bounding box
    std::vector<std::int64_t> groups(in_.count(1));
    for (std::int64_t& group : groups) group = group_number(in_.integer());
    if (dimension > 0) skip_integers(in_.count(1));  // bounding entities

    // A cut between partitions carries the groups of the volume that it cuts.
    if (parent_dimension == dimension) contents_.groups[{dimension, tag}] = std::move(groups);
  }

  void read_nodes_4() {
    std::vector<Node>& nodes = contents_.nodes;
    read_blocks_4("nodes", [&](std::int64_t dimension, std::int64_t, std::int64_t parametric,
                               std::uint64_t count) {
      if (parametric != 0 && (parametric != 1 || dimension < 0 || dimension > 3)) {
        in_.refuse(fmt::format("a block of nodes has dimension {} and the parametric flag {}",
                               dimension, parametric),
                   write_again);
      }
      std::size_t const first = nodes.size();
      for (; count > 0; --count) nodes.push_back({read_tag(), {}});
      for (std::size_t node = first; node < nodes.size(); ++node) {
        nodes[node].point = read_point(nodes[node].tag);
        if (parametric != 0) skip_reals(dimension);
      }
    });
  }

  void read_elements_4() {
    read_blocks_4("elements", [&](std::int64_t dimension, std::int64_t entity,
                                  std::int64_t type_number, std::uint64_t count) {
      if (dimension == 3 && count > 0 && partition_of_volume_.contains(entity)) {
        filled_partitions_.insert(partition_of_volume_[entity]);
      }
      for (; count > 0; --count) {
        Element element = begin_element();
        element.entity = entity;
        finish_element(element, find_type(type_number, element));
      }
    });
  }

  template <class ReadBlock>
  void read_blocks_4(std::string_view things, ReadBlock read_block) {
    std::uint64_t const blocks = in_.count(4);
    std::uint64_t const declared = in_.count(2);
    std::size_t const header = in_.position();
    in_.size();  // the lowest tag
    in_.size();  // the highest
    std::uint64_t total = 0;
    for (std::uint64_t block = 0; block < blocks; ++block) {
      std::int64_t const dimension = in_.integer();
      std::int64_t const entity = in_.integer();
      std::int64_t const kind = in_.integer();
      std::uint64_t const count = in_.count(2);
      read_block(dimension, entity, kind, count);
      total += count;
    }
    if (total != declared) {
      in_.refuse_at(header,
                    fmt::format("{} {} are declared, but {} follow", declared, things, total),
                    write_again);
    }
  }

  // The rest is common to both versions.

  /// Its cut would pass for an outer surface.
  void refuse_lone_partition() const {
    if (partitions_ < 2 || filled_partitions_.size() != 1) return;
    in_.refuse_file(
        fmt::format("the file holds only partition {} of a mesh", *filled_partitions_.begin()),
        "save the whole mesh as one file, without Gmsh's option -part_split");
  }

  /// A count that has a line of text to itself, even in a binary file.
  std::uint64_t count_line(std::size_t numbers) {
    std::uint64_t const count = in_.checked_count(in_.text_integer(), numbers);
    if (in_.binary()) in_.rest_of_line();
    return count;
  }

  void skip_integers(std::uint64_t count) {
    for (; count > 0; --count) in_.integer();
  }

  /// As text they are not parsed: Gmsh rounds the bounds of an empty box past the largest double.
  void skip_reals(std::int64_t count) {
    for (; count > 0; --count) {
      if (in_.binary()) {
        in_.real();
      } else {
        in_.word();
      }
    }
  }

  /// A sign gives only the orientation of an entity in its group.
  static std::int64_t group_number(std::int64_t tag) { return std::abs(max(tag, -INT64_MAX)); }

  std::uint64_t read_tag() {
    return version_2_ && in_.binary() ? static_cast<std::uint32_t>(in_.integer()) : in_.size();
  }

  Vec3 read_point(std::uint64_t tag) {
    Vec3 const point{in_.real(), in_.real(), in_.real()};
    if (!std::isfinite(point.x) || !std::isfinite(point.y) || !std::isfinite(point.z)) {
      in_.refuse(fmt::format("node {} has a coordinate that is not finite", tag),
                 "correct the geometry and mesh it again");
    }
    return point;
  }

  ElementType find_type(std::int64_t number, Element const& element) const {
    for (ElementType const& type : first_order_types) {
      if (type.number == number) return type;
    }
    in_.refuse(fmt::format("element {} has type {}, which is of higher order or unknown",
                           element.tag, number),
               "mesh with first-order elements, as with Gmsh's option -order 1");
  }

  Element begin_element() { return {.tag = read_tag(), .position = in_.position()}; }

  void finish_element(Element& element, ElementType type) {
    if (type.dimension < 2) {
      for (int k = 0; k < type.nodes; ++k) read_tag();
      return;
    }
    element.node_count = type.nodes;
    std::vector<std::uint64_t>& tags = type.dimension == 2 ? surface_nodes_ : volume_nodes_;
    for (int k = 0; k < type.nodes; ++k) tags.push_back(read_tag());
    (type.dimension == 2 ? contents_.surfaces : contents_.volumes).push_back(element);
  }

  Stream& in_;
  bool version_2_ = false;
  Contents contents_;

  std::uint64_t partitions_ = 0;  ///< at least so many
  std::map<std::int64_t, std::int64_t> partition_of_volume_;
  std::set<std::int64_t> filled_partitions_;  ///< those that have 3D elements here

  // The tags of the elements' nodes. Sections may repeat, so these are looked up only at the end.
  std::vector<std::uint64_t> surface_nodes_;
  std::vector<std::uint64_t> volume_nodes_;
};

}  // namespace

Contents read_contents(Stream& stream) { return Parser(stream).parse(); }

}  // namespace fluence::radiation::msh
