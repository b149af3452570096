#pragma once

#include "geant4/detector_import.hpp"
#include "geant4/physics_match.hpp"

namespace fluence::geant4 {

/// Decides whether the device can give Geant4's results in a volume, and with what physics.
class VolumeChoice {
 public:
  /// All must outlive it. It adds its reasons to `differences`.
  VolumeChoice(Options const& options, ListedProcesses const& processes, Observers const& observers,
               ImportedLight const* light, PhysicsMatch& physics, Differences& differences);

  /// All but its daughters, with the material that it has now.
  Geant4Volume describe(G4LogicalVolume& logical);

  /// Of charged tracks.
  double step_limit_in(Geant4Volume const& g4) const;

 private:
  /// Why Geant4 must keep a volume, or an empty string if it can be offloaded.
  std::string reason_to_keep(Geant4Volume const& g4) const;
  bool emits_on_device(G4Material const* material) const;
  std::string reason_in_field(G4LogicalVolume const& logical) const;

  Options const& options_;
  ListedProcesses const& processes_;
  Observers const& observers_;
  ImportedLight const* light_;
  PhysicsMatch& physics_;
  Differences& differences_;
  double finest_parallel_;  ///< the least thickness of a volume in a parallel world
};

}  // namespace fluence::geant4
