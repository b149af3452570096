#pragma once

#include "transport/gdml/shape.hpp"

namespace fluence::transport::gdml {

/// The contents of the <solids> sections so far.
class Solids {
 public:
  explicit Solids(Defines& defines) : defines_(defines) {}

  void read(Node const& section);

  Shape resolve(Node const& reference) const;

  /// The shape of a parameterised copy, from an element such as <box_dimensions>.
  Shape read_dimensions(Node const& node) const;

 private:
  Shape read_shape(Node const& node, std::string_view tag) const;

  Defines& defines_;
  Catalogue<Solid> solids_{"solid"};
  std::vector<std::shared_ptr<Form const>> forms_;  ///< of each solid
};

}  // namespace fluence::transport::gdml
