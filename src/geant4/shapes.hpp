#pragma once

#include <map>
#include <string>
#include <unordered_map>

#include "geant4/digest.hpp"
#include "transport/gdml/shape.hpp"

class G4VSolid;

namespace fluence::geant4 {

using transport::gdml::Shape;

/// Converts Geant4's solids, each once. Throws std::invalid_argument for one that Fluence lacks.
class Shapes {
 public:
  explicit Shapes(Digest& digest) : digest_(digest) {}

  Shape const& of(G4VSolid const& solid);

  /// For a solid whose dimensions a parameterisation changes.
  Shape const& as_it_stands(G4VSolid const& solid);

 private:
  std::optional<transport::Solid> combine(G4VSolid const& solid);
  transport::Operand operand(G4VSolid const& solid);
  transport::Operand moved(G4VSolid const& solid, transport::Transform const& transform);

  Digest& digest_;
  std::unordered_map<G4VSolid const*, Shape const*> by_address_;
  std::map<std::pair<G4VSolid const*, std::string>, Shape> by_description_;  ///< "" if composite
};

}  // namespace fluence::geant4
