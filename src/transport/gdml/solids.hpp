#pragma once

#include "transport/gdml/shape.hpp"

namespace fluence::transport::gdml {

/// The solids read so far.
class Solids {
 public:
  Solids(Defines& defines, double most_sides) : defines_(defines), most_sides_(most_sides) {}

  static Words const& tags();

  /// Reads an element that should have one of those tags.
  void read(Node const& node);

  Shape resolve(Node const& reference) const { return shapes_.resolve(reference); }

  /// The shape of a parameterised copy, from an element such as <box_dimensions>.
  Shape read_dimensions(Node const& node);

 private:
  Shape read_shape(Node const& node, std::string_view tag) const;

  /// Counts towards Limits::sides, since a polyhedra takes memory for each side, however short its
  /// text.
  void count_sides(Node const& node, char const* attribute);

  Defines& defines_;
  Catalogue<Shape> shapes_{"solid"};
  double most_sides_;
  double sides_ = 0;
};

}  // namespace fluence::transport::gdml
