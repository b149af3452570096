#pragma once

#include "geant4/content_hash.hpp"
#include "geant4/physics_check.hpp"
#include "transport/problem.hpp"

class G4LogicalVolume;
class G4Material;
class G4MaterialCutsCouple;
class G4VPhysicalVolume;

namespace fluence::geant4 {

/// The Geant4 objects behind one of Fluence's volumes.
struct Geant4Volume {
  struct Copy {
    G4VPhysicalVolume* placed = nullptr;
    int number = 0;  ///< the copy number; for a Row of replicas, that of the first
  };

  G4LogicalVolume* logical = nullptr;
  G4Material* material = nullptr;
  G4MaterialCutsCouple const* couple = nullptr;
  bool offloaded = false;
  bool sensitive = false;
  std::vector<Copy> daughters = {};  ///< indexed like Volume::daughters
};

/// Geant4's detector in Fluence's terms. It has no volumes if none is offloaded.
struct ImportedDetector {
  transport::Problem problem;
  G4VPhysicalVolume* world = nullptr;
  std::vector<Geant4Volume> volumes;  ///< indexed like Detector::volumes
  ContentHash hash;
};

/// Reads this thread's geometry, materials, cuts, fields and physics. A volume that Fluence cannot
/// reproduce is left to Geant4, and added to `differences`. Throws std::invalid_argument for a bad
/// option.
ImportedDetector import_detector(Options const& options, Differences& differences);

}  // namespace fluence::geant4
