#pragma once

#include <set>

#include "transport/gdml/assemble.hpp"

namespace fluence::transport::gdml {

/// A detector's placements, under the names that Geant4 gives its physical volumes.
class Physvols {
 public:
  /// `unused` are the parts of the volumes and assemblies outside the world.
  Physvols(Assembled const& assembled, std::vector<Part> const& unused);

  /// What a <physvolref> names: one placement, or each copy of a replica and the like, or none if
  /// it is outside the world.
  std::vector<BorderSurface::Placement> resolve(Node const& reference) const;

 private:
  /// One element of a file, or one part of an assembly's imprint.
  struct Physvol {
    Node element;
    std::vector<BorderSurface::Placement> placements;
  };

  void add(std::string const& name, Node const& element, BorderSurface::Placement placement);

  std::map<std::string, std::vector<Physvol>, std::less<>> by_name_;  ///< in the files' order
  std::set<std::string, std::less<>> unused_;
  std::string_view world_;
};

}  // namespace fluence::transport::gdml
