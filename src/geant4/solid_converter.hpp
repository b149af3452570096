#pragma once

#include <map>
#include <string>
#include <unordered_map>

#include "geant4/content_hash.hpp"
#include "transport/gdml/shape.hpp"

class G4VSolid;

namespace fluence::geant4 {

using transport::gdml::Shape;

/// Converts Geant4's solids, each once. Throws std::invalid_argument for one that Fluence lacks.
class SolidConverter {
 public:
  explicit SolidConverter(ContentHash& hash) : hash_(hash) {}

  Shape const& of(G4VSolid const& solid);

  /// Like `of`, but reads the solid's dimensions again, since a parameterisation changes them.
  Shape const& of_current_dimensions(G4VSolid const& solid);

 private:
  std::optional<transport::Solid> combine(G4VSolid const& solid);
  transport::Operand operand(G4VSolid const& solid);
  transport::Operand moved(G4VSolid const& solid, transport::Transform const& transform);

  ContentHash& hash_;
  std::unordered_map<G4VSolid const*, Shape const*> by_address_;
  std::map<std::pair<G4VSolid const*, std::string>, Shape> by_description_;  ///< "" if composite
};

}  // namespace fluence::geant4
