#pragma once

#include <G4Navigator.hh>
#include <G4Step.hh>
#include <memory>
#include <vector>

#include "geant4/processes.hpp"

namespace fluence::geant4 {

/// Does the work of G4ParallelWorldProcess for replayed steps: it says where they must be split,
/// and calls the sensitive detectors of parallel worlds and scoring meshes.
class ParallelWorlds {
 public:
  /// Locates a track in the worlds that its particle has.
  void start(G4Track const& track, ParticleProcesses const& processes);

  /// The distance to the nearest boundary along a ray from the end of the last step, or `limit`.
  /// A step of that length must follow.
  double distance(G4ThreeVector const& position, G4ThreeVector const& direction, double limit);

  /// That of a world whose boundary it was.
  G4VProcess const* limiting_process() const;

  /// Moves on by a step, which went `advance` along that ray, and shows it to the detectors.
  void score(G4Step& step, double advance);

 private:
  struct World {
    G4VProcess const* process = nullptr;
    G4Navigator navigator;
    G4TouchableHandle touchable;
    G4StepStatus status = fUndefined;
    double distance = 0;  ///< to its next boundary
  };

  std::vector<std::unique_ptr<World>> worlds_;
  std::vector<World*> active_;
  G4ThreeVector direction_;
  G4Step step_;  ///< as those detectors see it
};

/// The least thickness of a volume in a particle's parallel worlds, in Geant4's units.
double finest_parallel_volume(ParticleProcesses const& processes);

}  // namespace fluence::geant4
