#pragma once

#include "transport/gdml/shape.hpp"

namespace fluence::transport::gdml {

/// The contents of the <solids> sections so far.
class Solids {
 public:
  Solids(Defines& defines, double most_sides) : defines_(defines), most_sides_(most_sides) {}

  void read(Node const& section);

  Shape resolve(Node const& reference) const;

  /// The shape of a parameterised copy, from an element such as <box_dimensions>.
  Shape read_dimensions(Node const& node);

 private:
  Shape read_shape(Node const& node, std::string_view tag) const;

  /// A polyhedra takes memory for each side, however short its text.
  void count_sides(Node const& node, char const* attribute);

  Defines& defines_;
  Catalogue<Solid> solids_{"solid"};
  std::vector<std::shared_ptr<Form const>> forms_;  ///< of each solid
  double most_sides_;
  double sides_ = 0;
};

}  // namespace fluence::transport::gdml
