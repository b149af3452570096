#pragma once

#include <array>
#include <vector>

#include "transport/physics/processes.hpp"

class G4DynamicParticle;
class G4MaterialCutsCouple;
class G4ParallelWorldProcess;
class G4VProcess;

namespace fluence::geant4 {

/// One particle's active processes on this thread, by what the offload does about them. Any may be
/// null.
struct ParticleProcesses {
  explicit ParticleProcesses(transport::Species species);

  // The device does the work of these.
  G4VProcess* transportation = nullptr;
  G4VProcess* multiple_scattering = nullptr;
  G4VProcess* coulomb_scattering = nullptr;
  G4VProcess* step_limiter = nullptr;
  std::array<G4VProcess*, transport::process_count> interactions{};  ///< by transport::Process

  /// Nuclear reactions, an electron's direct pair production and a muon's decay: the device says
  /// when, and Geant4 does them. It also does all that befalls a muon at rest.
  std::vector<G4VProcess*> reactions;
  G4VProcess* decay = nullptr;  ///< that one of them, whose rate the device knows itself

  // The replay asks these at each step, as Geant4 would.
  G4VProcess* special_cuts = nullptr;  ///< G4UserSpecialCuts
  std::vector<G4VProcess*> discrete;   ///< any others that act only at the end of a step
  std::vector<G4ParallelWorldProcess*> parallel_worlds;

  bool makes_light = false;  ///< see LightProcesses

  // Geant4 keeps the volumes in which these act.
  bool has_fast_simulation = false;
  std::vector<G4VProcess*> unknown;  ///< which act along a step or at rest, anywhere

  G4VProcess* of(transport::Process process) const {
    return interactions[static_cast<std::size_t>(process)];
  }

 private:
  void add(G4VProcess* process, bool is_discrete = true);

  transport::Species species_;
};

/// Of one of ParticleProcesses::reactions, in 1/mm.
double cross_section_of(G4VProcess& reaction, G4DynamicParticle const& particle,
                        G4MaterialCutsCouple const& couple);

/// By transport::Species.
using ListedProcesses = std::vector<ParticleProcesses>;

ListedProcesses listed_processes(bool with_muons);

}  // namespace fluence::geant4
