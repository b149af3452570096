#pragma once

#include "transport/gdml/assemble.hpp"

namespace fluence::transport::gdml {

/// The optical surfaces read so far, and the skins and borders that use them.
class Surfaces {
 public:
  explicit Surfaces(Defines const& defines) : defines_(defines) {}

  static Words const& tags();

  /// Reads an element that has one of those tags.
  void read(Node const& node);

  /// Gives a detector the skins and borders within its world, and their surfaces. `unused` are the
  /// parts of the volumes and assemblies outside it.
  void assign(Assembled& assembled, std::vector<Part> const& unused);

 private:
  OpticalSurface read_surface(Node const& node) const;
  void assign_skin(Node const& skin, Assembled& assembled);
  void assign_borders(Assembled& assembled, std::vector<Part> const& unused);

  /// The index in Detector::surfaces of the one that a skin or a border names, added if need be.
  std::uint32_t use_surface(Node const& user, Detector& detector);

  Defines const& defines_;
  Catalogue<OpticalSurface> surfaces_{"optical surface"};
  std::map<std::uint32_t, std::uint32_t> indices_;  ///< of those in use, by their numbers
  std::vector<Node> skins_;
  std::vector<Node> borders_;
};

}  // namespace fluence::transport::gdml
