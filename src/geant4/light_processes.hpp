#pragma once

#include <string>
#include <unordered_map>
#include <vector>

class G4Cerenkov;
class G4OpBoundaryProcess;
class G4OpRayleigh;
class G4ProcessManager;
class G4Scintillation;
class G4VProcess;

namespace fluence::geant4 {

/// The active processes on this thread that make optical photons, and those that act on them.
struct LightProcesses {
  /// Those of one particle. Either may be null.
  struct Emission {
    G4Cerenkov* cherenkov = nullptr;
    G4Scintillation* scintillation = nullptr;
  };

  LightProcesses();

  /// Of the particles that have any, but for optical photons. All general ions share one manager.
  std::unordered_map<G4ProcessManager const*, Emission> emissions;
  Emission any;  ///< one of each kind, whatever its particle

  // Of optical photons. Any may be null.
  G4VProcess* transportation = nullptr;
  G4OpBoundaryProcess* boundary = nullptr;
  G4OpRayleigh* rayleigh = nullptr;
  G4VProcess* absorption = nullptr;
  G4VProcess* mie = nullptr;
  G4VProcess* shifter = nullptr;
  G4VProcess* second_shifter = nullptr;
  G4VProcess* photon_scintillation = nullptr;  ///< which G4OpticalPhysics adds from Geant4 11.4
  std::vector<G4VProcess*> parallel_worlds;

  std::vector<std::string> lacking;  ///< what the device cannot do in their place

 private:
  void add_emission(G4ProcessManager const& manager, G4VProcess* process);
  void add_photon_process(G4VProcess* process);
};

}  // namespace fluence::geant4
