#pragma once

#include "radiation/mesh/msh_contents.hpp"

namespace fluence::radiation::msh {

/// Finds a file's nodes by their tags, which may be sparse and in any order. Throws InputError.
class NodeIndex {
 public:
  /// A node may be listed again at the same point, as when the files of partitions are joined.
  NodeIndex(std::vector<Node> const& nodes, Stream const& stream);

  /// Gives the elements their corners, and finds which are curved. The tags are those of one
  /// element after another: its corners, and then any nodes along its edges.
  void link(std::vector<Element>& elements, int dimension,
            std::vector<std::uint64_t> const& tags) const;

  std::optional<std::uint32_t> find(std::uint64_t tag) const;

 private:
  std::uint32_t find(std::uint64_t tag, Element const& user) const;

  std::vector<Node> const& nodes_;
  Stream const& stream_;
  std::vector<std::pair<std::uint64_t, std::uint32_t>> entries_;  ///< tags and indices, sorted
};

/// Takes the nodes that this rank has read, and returns those that have the tags in some lists, in
/// the file's order. All ranks call this together. Throws InputError.
std::vector<Node> fetch_nodes(std::vector<Node> read,
                              std::initializer_list<std::vector<std::uint64_t> const*> lists,
                              Stream const& stream);

}  // namespace fluence::radiation::msh
