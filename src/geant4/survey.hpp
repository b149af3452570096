#pragma once

#include "geant4/audit.hpp"
#include "geant4/digest.hpp"
#include "transport/problem.hpp"

class G4LogicalVolume;
class G4Material;
class G4MaterialCutsCouple;
class G4VPhysicalVolume;

namespace fluence::geant4 {

/// What one of Fluence's volumes is in Geant4.
struct Origin {
  struct Copy {
    G4VPhysicalVolume* placed = nullptr;
    int number = 0;  ///< in a row, that of the first
  };

  G4LogicalVolume* logical = nullptr;
  G4Material* material = nullptr;
  G4MaterialCutsCouple const* couple = nullptr;
  bool offloaded = false;
  bool sensitive = false;
  std::vector<Copy> daughters = {};  ///< as Volume::daughters
};

/// Geant4's detector in Fluence's terms. It has no volumes if none is offloaded.
struct Survey {
  transport::Problem problem;
  G4VPhysicalVolume* world = nullptr;
  std::vector<Origin> origins;  ///< as Detector::volumes
  Digest digest;
};

/// Reads this thread's geometry, materials, cuts, fields and physics. A volume that Fluence cannot
/// reproduce is noted, and left to Geant4. Throws std::invalid_argument for a bad option.
Survey take_survey(Options const& options, Notes& notes);

}  // namespace fluence::geant4
