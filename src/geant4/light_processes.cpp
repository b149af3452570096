#include "geant4/light_processes.hpp"

#include <fmt/format.h>

#include <G4Cerenkov.hh>
#include <G4EmProcessSubType.hh>
#include <G4OpAbsorption.hh>
#include <G4OpBoundaryProcess.hh>
#include <G4OpMieHG.hh>
#include <G4OpRayleigh.hh>
#include <G4OpWLS.hh>
#include <G4OpWLS2.hh>
#include <G4OpticalPhoton.hh>
#include <G4ParallelWorldProcess.hh>
#include <G4ParticleTable.hh>
#include <G4ProcessManager.hh>
#include <G4Scintillation.hh>
#include <G4StepLimiter.hh>

namespace fluence::geant4 {
namespace {

/// Puts a process in `place` if that is empty, and it has just this class. A subclass may do
/// anything.
template <class Class, class Base>
bool take_as(G4VProcess* process, Base*& place) {
  if (place || typeid(*process) != typeid(Class)) return false;
  place = static_cast<Class*>(process);
  return true;
}

}  // namespace

LightProcesses::LightProcesses() {
  G4ParticleTable& table = *G4ParticleTable::GetParticleTable();
  G4ParticleDefinition const* const photon = table.FindParticle("opticalphoton");
  if (!photon) return;
  G4ParticleTable::G4PTblDicIterator& particles = *table.GetIterator();
  for (particles.reset(); particles();) {  // which skips general ions
    G4ProcessManager const* const manager = particles.value()->GetProcessManager();
    for (int i = 0; manager && i < manager->GetProcessListLength(); ++i) {
      G4VProcess* const process = (*manager->GetProcessList())[i];
      if (!manager->GetProcessActivation(i)) continue;
      particles.value() == photon ? add_photon_process(process) : add_emission(*manager, process);
    }
  }
  if (!boundary) lacking.emplace_back("optical photons without G4OpBoundaryProcess");
  if (photon->GetTrackingManager())
    lacking.emplace_back("another tracking manager of optical photons");
}

void LightProcesses::add_emission(G4ProcessManager const& manager, G4VProcess* process) {
  int const subtype = process->GetProcessSubType();
  if (process->GetProcessType() != fElectromagnetic ||
      (subtype != fCerenkov && subtype != fScintillation)) {
    return;
  }
  Emission& own = emissions[&manager];
  if (take_as<G4Cerenkov>(process, own.cherenkov)) {
    any.cherenkov = own.cherenkov;
    G4ParticleDefinition const& particle = *manager.GetParticleType();
    if (double const charge = particle.GetPDGCharge(); charge != std::round(charge)) {
      lacking.push_back("the fractional charge of " + particle.GetParticleName());
    }
  } else if (take_as<G4Scintillation>(process, own.scintillation)) {
    any.scintillation = own.scintillation;
  } else {
    lacking.push_back(
        fmt::format("the class of the process {}", process->GetProcessName().c_str()));
  }
}

void LightProcesses::add_photon_process(G4VProcess* process) {
  auto* const parallel = dynamic_cast<G4ParallelWorldProcess*>(process);
  if (process->GetProcessType() == fTransportation) {
    transportation = process;
  } else if (parallel && !parallel->GetLayeredMaterialFlag()) {
    parallel_worlds.push_back(process);
  } else if (!(take_as<G4OpBoundaryProcess>(process, boundary) ||
               take_as<G4OpRayleigh>(process, rayleigh) ||
               take_as<G4OpAbsorption>(process, absorption) || take_as<G4OpMieHG>(process, mie) ||
               take_as<G4OpWLS>(process, shifter) || take_as<G4OpWLS2>(process, second_shifter) ||
               take_as<G4Scintillation>(process, photon_scintillation) ||
               typeid(*process) == typeid(G4StepLimiter))) {
    lacking.push_back(
        fmt::format("the process {} of optical photons", process->GetProcessName().c_str()));
  }
}

}  // namespace fluence::geant4
