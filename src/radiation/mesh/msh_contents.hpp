#pragma once

#include <map>
#include <span>
#include <utility>

#include "radiation/mesh/mesh.hpp"
#include "radiation/mesh/msh_stream.hpp"

/// Gmsh's MSH format, as in the "File formats" chapter of its reference manual.
namespace fluence::radiation::msh {

struct Node {
  std::uint64_t tag = 0;
  Vec3 point;
  std::uint32_t place = 0;  ///< among all of the file's
};

struct Element {
  std::uint64_t tag = 0;
  std::size_t position = 0;  ///< in the file
  std::int64_t entity = 0;   ///< in MSH 1 and 2 the physical group stands in for this
  int node_count = 0;        ///< of corners, which with the dimension tells the shape
  std::uint8_t order = 1;
  bool is_curved = false;                           ///< whether an edge of a surface or a volume is
  std::array<std::uint32_t, most_corners> nodes{};  ///< indices into Contents::nodes
};

/// A dimension and a tag, which together identify an entity or a physical group.
using Key = std::pair<std::int64_t, std::int64_t>;

/// What a file says, in its own order. Each rank has an equal run of the elements, and the nodes
/// that they use; one rank alone has all of the nodes.
struct Contents {
  std::vector<Node> nodes;
  std::vector<Element> curves;  ///< only if the file has no volumes
  std::vector<Element> surfaces;
  std::vector<Element> volumes;
  std::map<Key, std::vector<std::int64_t>> groups;  ///< the physical groups of each entity
  std::map<Key, std::string> names;                 ///< of physical groups

  std::span<std::int64_t const> groups_of(int dimension, std::int64_t entity) const {
    auto const entry = groups.find({dimension, entity});
    return entry != groups.end() ? entry->second : std::span<std::int64_t const>{};
  }
};

/// What is between the first quote and the last, or else the whole.
std::string_view unquoted(std::string_view text);

/// Reads and closes the section $MeshFormat, which is open.
double read_version(Stream& stream);

/// All ranks call this together.
Contents read_contents(Stream& stream);

}  // namespace fluence::radiation::msh
