#pragma once

#include <set>

#include "geant4/content_hash.hpp"
#include "geant4/observers.hpp"
#include "transport/problem.hpp"

class G4LogicalVolume;
class G4Material;
class G4MaterialCutsCouple;
class G4Region;
class G4VPhysicalVolume;

namespace fluence::geant4 {

struct ImportedLight;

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
  bool is_watched =
      false;  ///< by a region's stepping action or G4UserSpecialCuts, or for its light
  transport::PhysicsList list = transport::PhysicsList::fast;
  double longest_step = infinity;    ///< that its G4UserLimits allow, in cm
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
/// option. `light` is null if Geant4 keeps that.
ImportedDetector import_detector(Options const& options, ListedProcesses const& processes,
                                 Observers const& observers, ImportedLight const* light,
                                 Differences& differences);

/// The regions with some names, or all if there are none. Throws std::invalid_argument, which names
/// `setting`.
std::set<G4Region const*> find_regions(std::string const& setting,
                                       std::vector<std::string> const& names);

}  // namespace fluence::geant4
