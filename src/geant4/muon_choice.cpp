#include "geant4/muon_choice.hpp"

#include <G4ParticleTable.hh>
#include <G4ProductionCutsTable.hh>
#include <algorithm>

#include "geant4/particles.hpp"
#include "geant4/physics_match.hpp"

namespace fluence::geant4 {
namespace {

bool has_standard_muon_models(G4VProcess* process) {
  static std::set<std::string> const known{"Bragg",        "ICRU73QO",          "MuBetheBloch",
                                           "MuBrem",       "muPairProd",        "UrbanMsc",
                                           "WentzelVIUni", "eCoulombScattering"};
  std::size_t const couples = G4ProductionCutsTable::GetProductionCutsTable()->GetTableSize();
  for (std::size_t couple = 0; couple < couples; ++couple) {
    if (!std::ranges::includes(known, models_of(process, couple))) return false;
  }
  return !process || !is_biased(*process);
}

bool has_true_lifetime(G4ParticleDefinition const& muon) {
  return !muon.GetPDGStable() &&
         std::fabs(muon.GetPDGLifeTime() / transport::muon_lifetime - 1) < 1e-3;
}

bool fits_device(ParticleProcesses const& muon, ParticleProcesses const& electron) {
  bool has_all = muon.decay != nullptr;
  transport::MuonProcesses::for_each([&]<class Type>(Type) {
    G4VProcess* const own = muon.of(transport::id_of<Type>());
    has_all = has_all && (Type::absorbs || (own && has_standard_muon_models(own)));
  });
  auto const scatters = [](ParticleProcesses const& listed) {
    return listed.multiple_scattering || listed.coulomb_scattering;
  };
  return has_all && muon.unknown.empty() && !muon.has_fast_simulation &&
         has_standard_muon_models(muon.multiple_scattering) &&
         has_standard_muon_models(muon.coulomb_scattering) &&
         scatters(muon) == scatters(electron) && !muon.step_limiter == !electron.step_limiter &&
         (!muon.special_cuts || electron.special_cuts) &&
         (!muon.makes_light || electron.makes_light) &&
         (muon.discrete.empty() || !electron.discrete.empty()) &&
         muon.parallel_worlds.size() <= electron.parallel_worlds.size();
}

}  // namespace

bool offloads_muons(Options const& options, ListedProcesses const& shower) {
  using transport::Species;
  return options.muons &&
         std::ranges::all_of(
             std::array{Species::negative_muon, Species::positive_muon}, [&](Species species) {
               G4ParticleDefinition const* const particle =
                   G4ParticleTable::GetParticleTable()->FindParticle(
                       transport::properties_of(species).pdg_code);
               return particle && particle->GetProcessManager() && has_true_lifetime(*particle) &&
                      !particle->GetTrackingManager() &&
                      fits_device(ParticleProcesses(species), shower[index_of(Species::electron)]);
             });
}

}  // namespace fluence::geant4
