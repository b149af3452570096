#include "radiation/mesh/msh_contents.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "core/error.hpp"
#include "core/text.hpp"
#include "parallel/all_to_all.hpp"
#include "parallel/ranks.hpp"
#include "radiation/mesh/msh_nodes.hpp"
#include "radiation/mesh/msh_types.hpp"
#include "radiation/mesh/topology.hpp"

namespace fluence::radiation::msh {
namespace {

constexpr std::string_view save_as_4_1 = "save it with Gmsh's option -format msh41";

/// A run of the items of a section, or of one of its blocks.
struct Run {
  std::uint64_t first = 0;
  std::uint64_t end = 0;

  bool has(std::uint64_t item) const { return item >= first && item < end; }

  /// What lies in a block of `count` items after the first `before`, counted from its start.
  Run within(std::uint64_t before, std::uint64_t count) const {
    return {std::clamp(first, before, before + count) - before,
            std::clamp(end, before, before + count) - before};
  }
};

/// A binary MSH 2 file gives the type and the number of labels once for a series of elements.
struct Series {
  std::int64_t type_number = 0;
  std::uint64_t left = 0;  ///< of its elements
  std::uint64_t labels = 2;

  bool operator==(Series const&) const = default;
};

class Parser {
 public:
  /// One that `skips` passes over other ranks' elements in MSH 1 and 2. It takes each to have a
  /// line of text to itself, or like binary records to stand together, and else throws InputError.
  Parser(Stream& stream, bool skips) : in_(stream), skips_(skips) {}

  Contents parse() && {
    in_.check_together([&] { read_sections(); });
    if (skips_ && version_ < 3) share_labels();
    refuse_lone_partition();
    if (highest_dimension_ == 3) {
      contents_.curves = {};
      node_tags_[1] = {};
    }
    contents_.nodes = fetch_nodes(std::move(contents_.nodes),
                                  {&node_tags_[1], &node_tags_[2], &node_tags_[3]}, in_);
    in_.check_together([&] {
      NodeIndex const index(contents_.nodes, in_);
      for (int const dimension : {1, 2, 3}) {
        index.link(elements_of(dimension), dimension, node_tags_[dimension]);
      }
    });
    return std::move(contents_);
  }

 private:
  void read_sections() {
    read_format();
    while (std::optional const section = in_.open_section()) {
      if (read_section(*section)) {
        in_.close_section();
      } else {
        in_.skip_section();
      }
    }
    if (nodes_passed_ >= no_node)
      in_.refuse_file("the mesh has 2^32 nodes or more", "make it coarser");
  }

  /// The items that this rank keeps, of a section that has so many.
  Run own_run(std::uint64_t count) const {
    parallel::Ranks const ranks(in_.world());
    return {ranks.block_start(count, ranks.rank()), ranks.block_start(count, ranks.rank() + 1)};
  }

  void read_format() {
    std::optional section = in_.open_section();
    while (section && section != "MeshFormat" && !lists_nodes(*section)) {
      in_.skip_section();
      section = in_.open_section();
    }
    if (section == "NOD" || section == "NOE") {  // version 1 has no header
      read_listed_nodes(false);
      return in_.close_section();
    }
    if (section != "MeshFormat") {
      in_.refuse_file("the file does not begin with $MeshFormat, so is not a mesh of Gmsh's",
                      save_as_4_1);
    }
    version_ = read_version(in_);
  }

  static bool lists_nodes(std::string_view name) {
    return name == "Nodes" || name == "ParametricNodes" || name == "NOD" || name == "NOE";
  }

  /// Returns false for a section that says nothing about the mesh.
  bool read_section(std::string_view name) {
    int const major = static_cast<int>(version_);
    if (name == "PhysicalNames") {
      read_names();
    } else if (lists_nodes(name)) {
      major < 4 ? read_listed_nodes(name == "ParametricNodes") : read_nodes_4();
    } else if (name == "Elements" || name == "ELM") {
      if (major <= 2) read_elements_2();
      if (major == 3) read_elements_3();
      if (major == 4) read_elements_4();
    } else if (major == 3 && name == "Entities") {
      read_entities_3();
    } else if (major == 4 && (name == "Entities" || name == "PartitionedEntities")) {
      read_entities_4(name != "Entities");
    } else {
      return false;
    }
    return true;
  }

  void read_names() {
    for (std::uint64_t left = count_line(2); left > 0; --left) {
      std::int64_t const first = in_.text_integer();
      // Version 2.0 gives no dimension: the name is that of the number in all of them.
      bool const has_dimension = !in_.quote_follows();
      std::int64_t const group = group_number(has_dimension ? in_.text_integer() : first);
      std::string_view const name = unquoted(in_.rest_of_line());
      for (int const dimension : {1, 2, 3}) {
        if (name.empty() || (has_dimension && dimension != first)) continue;
        contents_.names.try_emplace({dimension, group}, as_utf8(name));
      }
    }
  }

  // Versions 1 to 3 list nodes and elements one by one. Where the length of a record shows only in
  // the record, every rank reads them all, and keeps its own.

  void read_listed_nodes(bool parametric) {
    std::uint64_t const count = count_line(4);
    Run const own = own_run(count);
    Run const read = version_ < 3 && !parametric ? own : Run{0, count};
    auto const skip_nodes = [&](std::uint64_t nodes) {
      skip_tags(nodes);
      in_.skip(3 * nodes, sizeof(double));
    };
    skip_nodes(read.first);
    for (std::uint64_t i = read.first; i < read.end; ++i) {
      std::uint64_t const tag = read_tag();
      Node const node{tag, read_point(tag), static_cast<std::uint32_t>(nodes_passed_ + i)};
      if (own.has(i)) contents_.nodes.push_back(node);
      if (version_ >= 3) {
        bool const names_entity = in_.integer() != 0;
        std::int64_t const dimension = names_entity ? in_.integer() : 0;
        // In a volume, Gmsh writes three integer zeros for the parametric coordinates.
        dimension == 3 && in_.binary() ? skip_integers(3) : skip_reals(dimension);
      } else if (parametric) {
        std::int64_t const dimension = in_.integer();
        skip_integers(1);
        if (dimension == 1 || dimension == 2) skip_reals(dimension);
      }
    }
    skip_nodes(count - read.end);
    nodes_passed_ += count;
  }

  /// If each rank ends where the next begins, they have read what one rank would.
  void read_elements_2() {
    std::uint64_t const count = count_line(2);
    Run const own = own_run(count);
    if (!skips_) {
      read_records_2(count, own);
      return;
    }
    if (in_.binary()) return read_own_binary_2(count, own);
    std::size_t const first = in_.find_word();
    in_.seek_line(first, own.first);
    read_records_2(own.end - own.first, {0, count});
    std::size_t const end = in_.find_word();
    in_.seek_line(first, own.end);
    if (in_.find_word() != end) in_.refuse("an element is not one line", save_as_4_1);
    in_.seek_line(first, count);
  }

  void read_own_binary_2(std::uint64_t count, Run own) {
    std::size_t const first = in_.next_position();
    Series const start = seek_record_2(first, count, own.first);
    Series const reached = read_records_2(own.end - own.first, {0, count}, start);
    std::size_t const end = in_.next_position();
    Series const expected = seek_record_2(first, count, own.end);
    if (in_.next_position() != end || (reached.left + expected.left > 0 && reached != expected)) {
      in_.refuse("elements of one type are not together", save_as_4_1);
    }
    seek_record_2(first, count, count);
  }

  /// Moves to the `wanted` one of `count` binary records that begin at `first`. Gmsh makes each a
  /// series of its own, so this takes all between two series with the same header to have it too.
  Series seek_record_2(std::size_t first, std::uint64_t count, std::uint64_t wanted) {
    in_.seek(first);
    for (std::uint64_t passed = 0; passed < wanted;) {
      std::size_t const header = in_.next_position();
      Series series = read_series();
      std::size_t const header_bytes = in_.next_position() - header;
      if (series.left == 0) continue;
      std::optional const type = find_element_type(series.type_number);
      if (!type) in_.refuse("a type of element is unknown", save_as_4_1);
      std::uint64_t const numbers = 1 + series.labels + type->nodes;
      skip_tags(series.left * numbers);
      std::size_t const stride = in_.next_position() - header;
      std::uint64_t const most = max<std::uint64_t>((count - passed) / series.left, 1);
      std::uint64_t const whole = min(in_.count_repeats(header, header_bytes, stride, most),
                                      (wanted - passed) / series.left);
      in_.seek(header + whole * stride);
      if (whole == 0) {
        read_series();
        skip_tags((wanted - passed) * numbers);
        series.left -= wanted - passed;
        return series;
      }
      passed += whole * series.left;
    }
    return {};
  }

  Series read_series() {
    return {in_.integer(), in_.checked_count(in_.integer(), 2),
            in_.checked_count(in_.integer(), 1)};
  }

  /// Tells each rank of the dimensions, groups and partitions that the others' elements have.
  void share_labels() {
    struct Label {
      std::int64_t dimension = 0;
      std::int64_t number = 0;
      std::int64_t is_partition = 0;
    };
    parallel::Outbox<Label> labels;
    for (int rank = 0; rank < in_.world().size(); ++rank) {
      for (auto const& [key, groups] : contents_.groups) labels.add(rank, {key.first, key.second});
      for (int dimension = 0; dimension <= 3; ++dimension) {
        std::set<std::int64_t> const& filled = filled_partitions_[dimension];
        if (filled.empty()) continue;
        // It matters only whether there are several.
        labels.add(rank, {dimension, *filled.begin(), 1});
        labels.add(rank, {dimension, *filled.rbegin(), 1});
      }
    }
    for (auto const [dimension, number, is_partition] : std::move(labels).send(in_.world())) {
      if (is_partition != 0) {
        filled_partitions_[dimension].insert(number);
      } else {
        contents_.groups.try_emplace({dimension, number}, 1, number);
      }
    }
    std::array most{1.0 * highest_dimension_, min(1.0 * partitions_, 2.0)};
    in_.world().largest(most);
    highest_dimension_ = static_cast<int>(most[0]);
    partitions_ = static_cast<std::uint64_t>(most[1]);
  }

  /// Also those of version 1, which have two labels and then a count of their nodes.
  Series read_records_2(std::uint64_t count, Run own, Series series = {}) {
    auto& [type_number, left, labels] = series;
    for (std::uint64_t i = 0; i < count; ++i) {
      while (in_.binary() && left == 0) series = read_series();
      Element element = begin_element();
      if (in_.binary()) {
        --left;
      } else {
        type_number = in_.integer();
        if (version_ > 1) labels = in_.count(1);
      }
      ElementType const type = find_type(type_number, element);
      // Its group, its entity, and then its partitions.
      if (labels > 0) element.entity = group_number(in_.integer());
      if (labels > 1) skip_integers(1);
      if (labels > 2) read_partitions(labels - 2, type);
      if (version_ == 1 && in_.integer() != type.nodes) refuse_node_count(element, type);
      if (element.entity != 0) {
        contents_.groups.try_emplace({type.dimension, element.entity}, 1, element.entity);
      }
      own.has(i) ? finish_element(element, type) : skip_tags(type.nodes);
    }
    return series;
  }

  /// A count of an element's partitions, its own, and those that it is a ghost in.
  void read_partitions(std::uint64_t labels, ElementType type) {
    for (std::uint64_t i = 0; i < labels; ++i) {
      std::int64_t const label = group_number(in_.integer());
      if (i == 1) filled_partitions_[type.dimension].insert(label);
      if (i >= 1) partitions_ = max<std::uint64_t>(partitions_, label);
    }
  }

  /// They are text, even in a binary file.
  void read_entities_3() {
    auto const read_count = [&] { return in_.checked_count(in_.text_integer(), 1); };
    std::array const counts{read_count(), read_count(), read_count(), read_count()};
    for (int dimension = 0; dimension <= 3; ++dimension) {
      for (std::uint64_t left = counts[dimension]; left > 0; --left) {
        std::vector<std::int64_t>& groups = contents_.groups[{dimension, in_.text_integer()}];
        for (std::uint64_t bounds = dimension > 0 ? read_count() : 0; bounds > 0; --bounds) {
          in_.text_integer();
        }
        groups.resize(read_count());
        for (std::int64_t& group : groups) group = group_number(in_.text_integer());
      }
    }
  }

  void read_elements_3() {
    std::uint64_t const count = count_line(4);
    Run const own = own_run(count);
    for (std::uint64_t i = 0; i < count; ++i) {
      Element element = begin_element();
      ElementType const type = find_type(in_.integer(), element);
      element.entity = in_.integer();
      std::int64_t const numbers = in_.integer();
      if (numbers < type.nodes) refuse_node_count(element, type);
      own.has(i) ? finish_element(element, type) : skip_tags(type.nodes);
      read_partitions(numbers - type.nodes, type);
    }
  }

  // Version 4 lists them in blocks, one for each entity: a point, curve, surface or volume. A rank
  // skips what is not its own.

  void read_entities_4(bool partitioned) {
    if (partitioned) {
      partitions_ = read_tag();
      skip_integers(2 * in_.checked_count(read_tag(), 2));  // ghost entities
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
      for (std::uint64_t left = in_.checked_count(read_tag(), 1); left > 0; --left) {
        std::int64_t const partition = in_.integer();
        partition_of_[{dimension, tag}] = partition;
      }
    }
    skip_reals(dimension == 0 && version_ >= 4.1 ? 3 : 6);  // the bounding box
    std::vector<std::int64_t> groups(in_.count(1));
    for (std::int64_t& group : groups) group = group_number(in_.integer());
    if (dimension > 0) skip_integers(in_.count(1));  // bounding entities

    // A cut between partitions carries the groups of the volume that it cuts.
    if (parent_dimension == dimension) contents_.groups[{dimension, tag}] = std::move(groups);
  }

  void read_nodes_4() {
    std::vector<Node>& nodes = contents_.nodes;
    read_blocks_4("nodes", [&](std::int64_t dimension, std::int64_t, std::int64_t parametric,
                               std::uint64_t count, Run own) {
      if (parametric != 0 && (parametric != 1 || dimension < 0 || dimension > 3)) {
        in_.refuse(fmt::format("a block of nodes has dimension {} and the parametric flag {}",
                               dimension, parametric),
                   write_again);
      }
      std::int64_t const extra = parametric != 0 ? dimension : 0;
      auto const skip_points = [&](std::uint64_t points) {
        if (version_ < 4.1) skip_tags(points);
        in_.skip(points * (3 + extra), sizeof(double));
      };
      std::size_t const first = nodes.size();
      for (std::uint64_t i = own.first; i < own.end; ++i) {
        nodes.push_back({0, {}, static_cast<std::uint32_t>(nodes_passed_ + i)});
      }
      nodes_passed_ += count;
      // Version 4.1 gives all the tags first, and 4.0 gives each with its point.
      if (version_ >= 4.1) {
        skip_tags(own.first);
        for (Node& node : std::span(nodes).subspan(first)) node.tag = read_tag();
        skip_tags(count - own.end);
      }
      skip_points(own.first);
      for (Node& node : std::span(nodes).subspan(first)) {
        if (version_ < 4.1) node.tag = read_tag();
        node.point = read_point(node.tag);
        skip_reals(extra);
      }
      skip_points(count - own.end);
    });
  }

  void read_elements_4() {
    read_blocks_4("elements", [&](std::int64_t dimension, std::int64_t entity,
                                  std::int64_t type_number, std::uint64_t count, Run own) {
      if (count == 0) return;
      ElementType const type =
          find_type(type_number, find_element_type(type_number) ? Element{} : begin_element());
      if (auto const partition = partition_of_.find({dimension, entity});
          partition != partition_of_.end()) {
        filled_partitions_[type.dimension].insert(partition->second);
      }
      skip_tags(own.first * (1 + type.nodes));
      for (std::uint64_t i = own.first; i < own.end; ++i) {
        Element element = begin_element();
        element.entity = entity;
        finish_element(element, type);
      }
      skip_tags((count - own.end) * (1 + type.nodes));
    });
  }

  template <class ReadBlock>
  void read_blocks_4(std::string_view things, ReadBlock read_block) {
    std::uint64_t const blocks = in_.count(4);
    std::uint64_t const declared = in_.count(2);
    std::size_t const header = in_.position();
    if (version_ >= 4.1) {
      in_.size();  // the lowest tag
      in_.size();  // the highest
    }
    std::uint64_t total = 0;
    for (std::uint64_t block = 0; block < blocks; ++block) {
      std::int64_t dimension = in_.integer();
      std::int64_t entity = in_.integer();
      if (version_ < 4.1) std::swap(dimension, entity);
      std::int64_t const kind = in_.integer();
      std::uint64_t const count = in_.count(2);
      read_block(dimension, entity, kind, count, own_run(declared).within(total, count));
      total += count;
    }
    if (total != declared) {
      in_.refuse_at(header,
                    fmt::format("{} {} are declared, but {} follow", declared, things, total),
                    write_again);
    }
  }

  // The rest is common to all versions.

  /// Its cut would pass for an outer surface.
  void refuse_lone_partition() const {
    std::set<std::int64_t> const& filled = filled_partitions_[highest_dimension_];
    if (partitions_ < 2 || filled.size() != 1) return;
    in_.refuse_file(fmt::format("the file holds only partition {} of a mesh", *filled.begin()),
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

  void skip_tags(std::uint64_t count) {
    in_.skip(count, version_ < 4.1 ? sizeof(std::int32_t) : in_.size_bytes());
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

  /// An int before version 4.1, and then a size_t.
  std::uint64_t read_tag() {
    return version_ < 4.1 && in_.binary() ? static_cast<std::uint32_t>(in_.integer()) : in_.size();
  }

  Vec3 read_point(std::uint64_t tag) {
    Vec3 const point{in_.real(), in_.real(), in_.real()};
    if (!std::isfinite(point.x) || !std::isfinite(point.y) || !std::isfinite(point.z)) {
      in_.refuse(fmt::format("node {} has a coordinate that is not finite", tag),
                 "correct the geometry and mesh it again");
    }
    return point;
  }

  ElementType find_type(std::int64_t number, Element const& element) {
    if (std::optional const type = find_element_type(number)) {
      highest_dimension_ = max(highest_dimension_, type->dimension);
      return *type;
    }
    in_.refuse(fmt::format("element {} has type {}, which is no shape that Fluence has",
                           element.tag, number),
               "mesh with tetrahedra, pyramids, prisms and hexahedra, of any order");
  }

  [[noreturn]] void refuse_node_count(Element const& element, ElementType type) const {
    in_.refuse(
        fmt::format("element {} does not have the {} nodes of its type", element.tag, type.nodes),
        write_again);
  }

  Element begin_element() { return {.tag = read_tag(), .position = in_.position()}; }

  std::vector<Element>& elements_of(int dimension) {
    return dimension == 1   ? contents_.curves
           : dimension == 2 ? contents_.surfaces
                            : contents_.volumes;
  }

  /// Reads its nodes, and keeps those at its corners and along its edges, unless it is a point.
  void finish_element(Element& element, ElementType type) {
    element.node_count = type.corners;
    element.order = type.order;
    int kept = 0;
    if (type.dimension > 0) {
      kept = type.corners +
             (type.order - 1) * static_cast<int>(edges_of(type.dimension, type.corners).size());
      elements_of(type.dimension).push_back(element);
    }
    std::vector<std::uint64_t>& tags = node_tags_[type.dimension];
    for (int k = 0; k < kept; ++k) tags.push_back(read_tag());
    for (int k = kept; k < type.nodes; ++k) read_tag();
  }

  Stream& in_;
  bool skips_;
  double version_ = 1;
  Contents contents_;
  int highest_dimension_ = 0;       ///< of any rank's elements
  std::uint64_t nodes_passed_ = 0;  ///< whether kept or not

  std::uint64_t partitions_ = 0;                             ///< at least so many
  std::map<Key, std::int64_t> partition_of_;                 ///< each entity
  std::array<std::set<std::int64_t>, 4> filled_partitions_;  ///< with elements of each dimension

  /// Those of the elements of each dimension. Sections may repeat, so they are looked up only at
  /// the end.
  std::array<std::vector<std::uint64_t>, 4> node_tags_;
};

}  // namespace

std::string_view unquoted(std::string_view text) {
  std::size_t const last = text.rfind('"');
  return text.starts_with('"') && last > 0 ? text.substr(1, last - 1) : text;
}

double read_version(Stream& stream) {
  double const version = stream.real();
  if (version < 1 || version >= 5) {
    stream.refuse(fmt::format("MSH version {} is not supported, only 1 to 4.1", version),
                  save_as_4_1);
  }
  std::int64_t const file_type = stream.integer();
  std::int64_t const data_size = stream.integer();
  if (file_type == 1 && (data_size == 8 || (data_size == 4 && version >= 4.1))) {
    stream.rest_of_line();
    stream.begin_binary(data_size);
  } else if (file_type != 0) {
    stream.refuse(fmt::format("file type {} with data size {} is unknown", file_type, data_size),
                  save_as_4_1);
  }
  stream.close_section();
  return version;
}

Contents read_contents(Stream& stream) {
  if (stream.world().size() > 1) {
    try {
      return Parser(stream, true).parse();
    } catch (InputError const&) {  // on all ranks; if the file is at fault, it comes again
      stream.rewind();
    }
  }
  return Parser(stream, false).parse();
}

}  // namespace fluence::radiation::msh
