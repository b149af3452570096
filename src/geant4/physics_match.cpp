#include "geant4/physics_match.hpp"

#include <fmt/format.h>

#include <G4EmParameters.hh>
#include <G4LossTableManager.hh>
#include <G4ProductionCutsTable.hh>
#include <G4UnitsTable.hh>
#include <G4VAtomDeexcitation.hh>
#include <G4VEmProcess.hh>
#include <G4VEnergyLossProcess.hh>
#include <G4VMultipleScattering.hh>
#include <set>

#include "geant4/internals.hpp"
#include "geant4/particles.hpp"
#include "transport/physics/cuts.hpp"

namespace fluence::geant4 {
namespace {

using transport::PhysicsList;
using transport::Species;

/// Geant4's models, each with the fastest list that has the same physics.
std::map<std::string, PhysicsList> const& known_models() {
  static std::map<std::string, PhysicsList> const models = [] {
    std::map<std::string, PhysicsList> all;
    for (char const* name :
         {"LivermorePhElectric", "PhotoElectric", "Klein-Nishina", "BetheHeitler",
          "BetheHeitlerLPM", "BetheHeitler5D", "LivermoreRayleigh", "UrbanMsc", "MollerBhabha",
          "eBremSB", "eBremLPM", "eplus2gg", "eplusTo2or3gamma"}) {
      all[name] = PhysicsList::fast;
    }
    for (char const* name : {"WentzelVIUni", "eCoulombScattering"})
      all[name] = PhysicsList::standard;
    for (char const* name :
         {"KleinNishina", "LowEPComptonModel", "LivermoreCompton", "LivermoreConversion",
          "Livermore5DConversion", "LowEnergyIoni", "LowEnBrem", "GoudsmitSaunderson",
          "eDPWACoulombScattering", "PenPhotoElec", "PenCompton", "PenConversion", "PenRayleigh",
          "PenIoni", "PenBrem", "PenAnnih"}) {
      all[name] = PhysicsList::precise;
    }
    return all;
  }();
  return models;
}

struct StepFunction {
  double ratio = 0;
  double final_range = 0;
};

/// G4EmParameters has no getter for it, so this reads "(0.2, 1 mm)" from the printed listing.
StepFunction step_function() {
  std::ostringstream listing;
  G4EmParameters::Instance()->StreamInfo(listing);
  std::string const text = listing.str();
  std::istringstream values(text.substr(text.find('(', text.find("Step function for e+-")) + 1));
  StepFunction found;
  char comma = 0;
  values >> found.ratio >> comma >> found.final_range;
  found.final_range *= CLHEP::mm;
  return found;
}

}  // namespace

std::set<std::string> models_of(G4VProcess* process, std::size_t couple) {
  auto const* const discrete = dynamic_cast<G4VEmProcess const*>(process);
  auto const* const loss = dynamic_cast<G4VEnergyLossProcess const*>(process);
  auto const* const scattering = dynamic_cast<G4VMultipleScattering const*>(process);
  std::set<std::string> names;
  for (int octave = 0; octave < 37; ++octave) {
    double const energy = std::ldexp(transport::lowest_energy, octave);
    if (discrete) names.insert(discrete->SelectModelForMaterial(energy, couple)->GetName());
    if (loss) names.insert(loss->SelectModelForMaterial(energy, couple)->GetName());
  }
  for (int i = 0; scattering && i < scattering->NumberOfModels(); ++i) {
    names.insert(scattering->GetModelByIndex(i)->GetName());
  }
  return names;
}

bool is_biased(G4VProcess const& process) {
  auto const scales = [](auto const* kind) {
    return kind && kind->CrossSectionBiasingFactor() != 1;
  };
  return has_biasing_manager(process) || scales(dynamic_cast<G4VEmProcess const*>(&process)) ||
         scales(dynamic_cast<G4VEnergyLossProcess const*>(&process));
}

PhysicsMatch::PhysicsMatch(ListedProcesses const& processes) : processes_(processes) {
  for (Species const species : shower_species) match_processes(species);
  match_parameters();
}

bool PhysicsMatch::has_scattering() const {
  ParticleProcesses const& electron = processes_[index_of(Species::electron)];
  return electron.multiple_scattering || electron.coulomb_scattering;
}

bool PhysicsMatch::has_rayleigh() const {
  return processes_[index_of(Species::photon)].of(transport::id_of<transport::Rayleigh>());
}

void PhysicsMatch::match_processes(Species species) {
  ParticleProcesses const& listed = processes_[index_of(species)];
  std::string const& who = particle_of(species)->GetParticleName();
  transport::for_each_enabled({}, [&]<class Type>(Type) {
    if (transport::contains(Type::acts_on, species) && !listed.of(transport::id_of<Type>())) {
      everywhere_.lack(fmt::format("{} without {}", who, Type::name));
    }
  });
  for (G4VProcess const* const process : listed.interactions) {
    if (process && is_biased(*process)) everywhere_.lack("biased " + process->GetProcessName());
  }
  for (G4VProcess const* const process : listed.unknown) {
    everywhere_.lack(fmt::format("{} of {}", process->GetProcessName().c_str(), who));
  }
  if (!transport::is_charged(species)) return;
  if ((listed.multiple_scattering || listed.coulomb_scattering) != has_scattering()) {
    everywhere_.lack("scattering of only one of e- and e+");
  }
  if (listed.coulomb_scattering && !listed.multiple_scattering)
    everywhere_.need(PhysicsList::precise);
}

/// Limits that are stricter than Geant4's defaults ask for the converged result, which the precise
/// list gives. Looser ones change the result in ways of their own.
void PhysicsMatch::match_parameters() {
  G4EmParameters const& em = *G4EmParameters::Instance();
  auto const refuse = [&](bool condition, char const* what) {
    if (condition) everywhere_.lack(what);
  };
  auto const at_most = [&](double theirs, double ours, char const* what) {
    refuse(theirs > 1.001 * ours, what);
    if (theirs < 0.999 * ours) everywhere_.need(PhysicsList::precise);
  };
  refuse(!em.LPM(), "LPM off");
  refuse(!em.LossFluctuation() || em.FluctuationType() == fDummyFluctuation, "fluctuations off");
  refuse(em.EnablePolarisation() || em.QuantumEntanglement(), "polarisation");
  refuse(em.Fluo() && em.DeexcitationIgnoreCut(), "de-excitation below the cuts");
  refuse(em.LowestElectronEnergy() > 1.001 * CLHEP::keV, "a lowest electron energy over 1 keV");
  refuse(em.LinearLossLimit() > 0.01001, "a linear loss limit over 0.01");
  StepFunction const function = step_function();
  at_most(function.ratio, 0.2, "a step function with a ratio over 0.2");
  at_most(function.final_range, 1 * CLHEP::mm, "a step function with a final range over 1 mm");
  if (em.UseCutAsFinalRange()) everywhere_.need(PhysicsList::precise);

  if (!processes_[index_of(Species::electron)].multiple_scattering) return;
  refuse(!em.LateralDisplacement(), "lateral displacement off");
  refuse(em.MscStepLimitType() == fMinimal, "the minimal step limit of multiple scattering");
  if (em.MscStepLimitType() == fUseSafety) {
    at_most(em.MscRangeFactor(), 0.04, "a range factor over 0.04");
    at_most(em.MscSafetyFactor(), 0.6, "a safety factor over 0.6");
    at_most(1 / em.MscLambdaLimit(), 1 / CLHEP::mm, "a lambda limit under 1 mm");
  } else if (em.MscStepLimitType() != fMinimal) {
    everywhere_.need(PhysicsList::precise);
  }
}

PhysicsMatch::Choice const& PhysicsMatch::in(G4MaterialCutsCouple const& couple) {
  auto const [entry, is_new] = choices_.try_emplace(&couple, everywhere_);
  Choice& choice = entry->second;
  if (!is_new) return choice;

  std::set<std::string> models;
  for (ParticleProcesses const& listed : processes_) {
    for (G4VProcess* const process : listed.interactions) {
      models.merge(models_of(process, couple.GetIndex()));
    }
    models.merge(models_of(listed.multiple_scattering, couple.GetIndex()));
    models.merge(models_of(listed.coulomb_scattering, couple.GetIndex()));
  }
  for (std::string const& model : models) {
    auto const known = known_models().find(model);
    known != known_models().end() ? choice.need(known->second) : choice.lack("the model " + model);
  }
  G4VAtomDeexcitation* const atoms = G4LossTableManager::Instance()->AtomDeexcitation();
  if (atoms && atoms->IsFluoActive() && atoms->CheckDeexcitationActiveRegion(couple.GetIndex())) {
    choice.need(PhysicsList::precise);
  }

  // The two codes' floors under the cuts matter only where a cut rests on one, outside a vacuum.
  G4ProductionCutsTable const& cuts = *G4ProductionCutsTable::GetProductionCutsTable();
  double const floor = cuts.GetLowEdgeEnergy();
  double const least = std::min((*cuts.GetEnergyCutsVector(idxG4GammaCut))[couple.GetIndex()],
                                (*cuts.GetEnergyCutsVector(idxG4ElectronCut))[couple.GetIndex()]);
  if (std::fabs(floor - transport::least_cut) > 0.02 * transport::least_cut &&
      least <= std::max(floor, transport::least_cut) &&
      couple.GetMaterial()->GetDensity() > 1e-6 * CLHEP::g / CLHEP::cm3) {
    choice.lack(fmt::format("a lowest cut of {:g} eV", floor / CLHEP::eV));
  }
  return choice;
}

}  // namespace fluence::geant4
