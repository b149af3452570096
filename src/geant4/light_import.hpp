#pragma once

#include <map>
#include <unordered_map>

#include "geant4/detector_import.hpp"
#include "geant4/light_processes.hpp"
#include "transport/offload/levels.hpp"
#include "transport/optical/optics.hpp"

namespace fluence::geant4 {

/// Geant4's detector as light sees it. Light goes everywhere, whichever volumes Geant4 keeps for
/// other particles, so this has all of them; its materials have only their optical properties.
struct ImportedLight {
  /// Reads this thread's geometry. Throws InputError, which names what Fluence lacks.
  explicit ImportedLight(LightProcesses const& processes);

  /// Where one level of a touchable is, within the volume `mother`.
  transport::offload::Level level_of(std::uint32_t mother, G4VPhysicalVolume const& placed,
                                     int number) const;

  ImportedDetector geometry;
  transport::Optics optics;

  /// For each material that emits, the longest step of an offloaded charged track, in cm.
  std::unordered_map<G4Material const*, double> step_limits;

 private:
  /// Indices in Volume::daughters, by mother, placement and the number of any replica.
  std::map<std::tuple<std::uint32_t, G4VPhysicalVolume const*, int>, std::uint32_t> daughters_;
};

/// Whether Cherenkov light or scintillation could be made in it.
bool has_optical_properties(G4Material const& material);

}  // namespace fluence::geant4
