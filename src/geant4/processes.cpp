#include "geant4/processes.hpp"

#include <G4Decay.hh>
#include <G4EmProcessSubType.hh>
#include <G4GammaGeneralProcess.hh>
#include <G4HadronicProcess.hh>
#include <G4ParallelWorldProcess.hh>
#include <G4ProcessManager.hh>
#include <G4TransportationProcessType.hh>
#include <G4VEnergyLossProcess.hh>
#include <G4VMultipleScattering.hh>
#include <algorithm>

#include "geant4/internals.hpp"
#include "geant4/particles.hpp"

namespace fluence::geant4 {
namespace {

template <class... Types>
auto subtypes_of(transport::ProcessList<Types...> /*list*/, transport::Species species) {
  return std::array{(transport::contains(Types::acts_on, species) ? Types::geant4_subtype : -1)...};
}

template <class Class>
bool is_a(G4VProcess const* process) {
  return dynamic_cast<Class const*>(process) != nullptr;
}

}  // namespace

ParticleProcesses::ParticleProcesses(transport::Species species) : species_(species) {
  G4ProcessManager const& manager = *particle_of(species)->GetProcessManager();
  for (int i = 0; i < manager.GetProcessListLength(); ++i) {
    G4VProcess* const process = (*manager.GetProcessList())[i];
    if (!manager.GetProcessActivation(i)) continue;
    bool const is_only_at_rest =
        manager.GetAlongStepIndex(process) < 0 && manager.GetPostStepIndex(process) < 0;
    if (transport::is_muon(species) && is_only_at_rest) continue;
    auto* const general = dynamic_cast<G4GammaGeneralProcess*>(process);
    if (!general) {
      add(process, manager.GetAlongStepIndex(process) < 0 && manager.GetAtRestIndex(process) < 0);
      continue;
    }
    for (char const* name : {"phot", "compt", "conv", "Rayl"}) add(general->GetEmProcess(name));
    add(general->GetGammaNuclear());
    add(muon_pair_process(*general));
  }
}

void ParticleProcesses::add(G4VProcess* process, bool is_discrete) {
  if (!process) return;
  std::array const subtypes = subtypes_of(transport::Processes{}, species_);
  G4ProcessType const type = process->GetProcessType();
  int const subtype = process->GetProcessSubType();
  auto const* const ours = std::ranges::find(subtypes, subtype);
  bool const has_models = is_a<G4VEmProcess>(process) || is_a<G4VEnergyLossProcess>(process);

  if (type == fTransportation) {
    transportation = process;
    if (process->GetProcessName() == "TransportationWithMsc") multiple_scattering = process;
  } else if (is_a<G4VMultipleScattering>(process)) {
    multiple_scattering = process;
  } else if (has_models && subtype == fCoulombScattering) {
    coulomb_scattering = process;
  } else if (has_models && ours != subtypes.end() && !interactions[ours - subtypes.begin()]) {
    interactions[ours - subtypes.begin()] = process;
  } else if (is_a<G4HadronicProcess>(process) ||
             (is_a<G4VEnergyLossProcess>(process) && subtype == fPairProdByCharged &&
              !has_biasing_manager(*process))) {
    reactions.push_back(process);
  } else if (transport::is_muon(species_) && typeid(*process) == typeid(G4Decay)) {
    reactions.push_back(decay = process);
  } else if (type == fGeneral && subtype == STEP_LIMITER) {
    step_limiter = process;
  } else if (type == fGeneral && subtype == USER_SPECIAL_CUTS) {
    special_cuts = process;
  } else if (auto* const parallel = dynamic_cast<G4ParallelWorldProcess*>(process);
             parallel && !parallel->GetLayeredMaterialFlag()) {
    parallel_worlds.push_back(parallel);
  } else if (type == fElectromagnetic && (subtype == fCerenkov || subtype == fScintillation)) {
    makes_light = true;
  } else if (type == fParameterisation) {
    has_fast_simulation = true;
  } else {
    (is_discrete ? discrete : unknown).push_back(process);
  }
}

double cross_section_of(G4VProcess& reaction, G4DynamicParticle const& particle,
                        G4MaterialCutsCouple const& couple) {
  if (is_a<G4Decay>(&reaction)) {
    double const lifetime = particle.GetDefinition()->GetPDGLifeTime();
    return particle.GetMass() / (particle.GetTotalMomentum() * CLHEP::c_light * lifetime);
  }
  if (auto* const nuclear = dynamic_cast<G4HadronicProcess*>(&reaction)) {
    return nuclear->CrossSectionFactor() * nuclear->GetCrossSectionDataStore()->ComputeCrossSection(
                                               &particle, couple.GetMaterial());
  }
  return static_cast<G4VEnergyLossProcess&>(reaction).GetLambda(particle.GetKineticEnergy(),
                                                                &couple);
}

ListedProcesses listed_processes(bool with_muons) {
  ListedProcesses listed;
  for (transport::Species const species : offloaded_species(with_muons))
    listed.emplace_back(species);
  return listed;
}

}  // namespace fluence::geant4
