#pragma once

#include <cstdint>
#include <string>

#include "transport/material/property_table.hpp"

namespace fluence::transport {

/// What a G4OpticalSurface holds. Only `optical/` interprets it.
struct OpticalSurface {
  std::string name;
  Location where = {};

  /// By the names of Geant4's enumerators, even if a file gives their numbers.
  std::string model = "glisur";
  std::string finish = "polished";
  std::string type = "dielectric_dielectric";

  double polish = 1;       ///< of the model `glisur`
  double sigma_alpha = 0;  ///< of the others, in radians
  PropertyTable properties = {};
};

/// A G4LogicalBorderSurface: the surface that light meets as it goes from one placement to another.
struct BorderSurface {
  /// Detector::volumes[mother].daughters[daughter], with all its copies; or the world.
  struct Placement {
    static constexpr std::uint32_t no_mother = ~std::uint32_t{0};

    std::uint32_t mother = no_mother;
    std::uint32_t daughter = 0;
  };

  Placement from;
  Placement to;
  std::uint32_t surface = 0;  ///< an index in Detector::surfaces
};

}  // namespace fluence::transport
