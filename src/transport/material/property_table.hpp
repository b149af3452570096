#pragma once

#include <map>
#include <string>
#include <vector>

#include "core/error.hpp"

namespace fluence::transport {

/// The optical properties of a material or a surface, as a G4MaterialPropertiesTable has them:
/// under Geant4's names, and in its units (mm, ns and MeV). Only `optical/` interprets them.
struct PropertyTable {
  /// A function of a photon's energy, which is linear between its points.
  struct Curve {
    std::vector<double> energies;  ///< in rising order, though some may be equal
    std::vector<double> values;
    Location where = {};
  };

  struct Constant {
    double value = 0;
    Location where = {};
  };

  std::map<std::string, Curve> curves;
  std::map<std::string, Constant> constants;

  bool empty() const { return curves.empty() && constants.empty(); }
};

}  // namespace fluence::transport
