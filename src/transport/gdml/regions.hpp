#pragma once

#include "transport/gdml/assemble.hpp"

namespace fluence::transport::gdml {

/// Whether an element is the <auxiliary> of a region, in a <userinfo> section.
bool is_region(Node const& node);

/// The regions in the <userinfo> sections read so far, in the form that Geant4 exports.
class Regions {
 public:
  explicit Regions(Defines const& defines) : defines_(defines) {}

  /// Reads a <userinfo> section. As in Geant4, the regions of a module are ignored.
  void read(Node const& section, bool in_module);

  /// Gives each volume the cuts of the region that it is a root of, or else those of its mother.
  void assign_cuts(Assembled& assembled) const;

 private:
  struct Region {
    std::string_view name;
    std::vector<Node> roots;  ///< the auxiliaries that name its volumes
    RangeCuts cuts;
  };

  void read_region(Node const& node, Region& region) const;
  double read_cut(Node const& node) const;

  /// For each of the detector's volumes, the index of the region that it is a root of.
  std::vector<std::optional<std::size_t>> find_roots(Assembled const& assembled) const;

  Defines const& defines_;
  std::vector<Region> regions_{Region{}};  ///< the first is the world's default region
};

}  // namespace fluence::transport::gdml
