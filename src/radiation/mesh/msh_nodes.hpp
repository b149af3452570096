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
  void link(std::vector<Element>& elements, std::vector<std::uint64_t> const& tags) const;

 private:
  std::uint32_t find(std::uint64_t tag, Element const& user) const;

  std::vector<Node> const& nodes_;
  Stream const& stream_;
  std::vector<std::pair<std::uint64_t, std::uint32_t>> entries_;  ///< tags and indices, sorted
};

}  // namespace fluence::radiation::msh
