#include "geant4/physics_check.hpp"

#include <fmt/format.h>

#include <G4EmParameters.hh>
#include <G4EmProcessSubType.hh>
#include <G4EventManager.hh>
#include <G4GammaGeneralProcess.hh>
#include <G4HadronicProcess.hh>
#include <G4ProcessManager.hh>
#include <G4ProductionCutsTable.hh>
#include <G4TransportationManager.hh>
#include <G4VEnergyLossProcess.hh>
#include <G4VMultipleScattering.hh>

#include "geant4/particles.hpp"

namespace fluence::geant4 {
namespace {

/// One of Fluence's processes, with Geant4's names for it and its models.
struct Counterpart {
  char const* name;
  std::set<std::string> particles;  ///< that always undergo it
  std::set<std::string> models;
};

std::map<int, Counterpart> const& counterparts() {
  static std::map<int, Counterpart> const by_subtype{
      {fPhotoElectricEffect, {"phot", {"gamma"}, {"LivermorePhElectric"}}},
      {fComptonScattering, {"compt", {"gamma"}, {"Klein-Nishina"}}},
      {fGammaConversion, {"conv", {"gamma"}, {"BetheHeitlerLPM"}}},
      {fRayleigh, {"Rayl", {}, {"LivermoreRayleigh"}}},
      {fMultipleScattering, {"msc", {}, {"UrbanMsc"}}},
      {fIonisation, {"eIoni", {"e-", "e+"}, {"MollerBhabha"}}},
      {fBremsstrahlung, {"eBrem", {"e-", "e+"}, {"eBremSB", "eBremLPM"}}},
      {fAnnihilation, {"annihil", {"e+"}, {"eplus2gg"}}}};
  return by_subtype;
}

/// The particle's active processes, with G4GammaGeneralProcess replaced by those that it wraps.
std::vector<G4VProcess*> active_processes(G4ParticleDefinition const& particle) {
  std::vector<G4VProcess*> processes;
  G4ProcessManager const& manager = *particle.GetProcessManager();
  for (int i = 0; i < manager.GetProcessListLength(); ++i) {
    G4VProcess* const process = (*manager.GetProcessList())[i];
    if (!manager.GetProcessActivation(i)) continue;
    if (auto* const general = dynamic_cast<G4GammaGeneralProcess*>(process)) {
      for (char const* name : {"phot", "compt", "conv", "Rayl"}) {
        processes.push_back(general->GetEmProcess(name));
      }
      processes.push_back(general->GetGammaNuclear());
    } else {
      processes.push_back(process);
    }
  }
  std::erase(processes, nullptr);
  return processes;
}

std::set<std::string> models_of(G4VProcess const& process) {
  std::set<std::string> names;
  auto const take = [&](auto const* kind) {
    for (int i = 0; kind && i < static_cast<int>(kind->NumberOfModels()); ++i) {
      if (auto const* model = kind->GetModelByIndex(i)) names.insert(model->GetName());
    }
  };
  take(dynamic_cast<G4VEmProcess const*>(&process));
  take(dynamic_cast<G4VEnergyLossProcess const*>(&process));
  take(dynamic_cast<G4VMultipleScattering const*>(&process));
  return names;
}

bool is_biased(G4VProcess const& process) {
  auto const scales = [](auto const* kind) {
    return kind && kind->CrossSectionBiasingFactor() != 1;
  };
  return scales(dynamic_cast<G4VEmProcess const*>(&process)) ||
         scales(dynamic_cast<G4VEnergyLossProcess const*>(&process));
}

void check_particle(G4ParticleDefinition const& particle, PhysicsOptions& listed,
                    Differences& differences) {
  constexpr char const* replaced = "Models that Fluence replaces with its own";
  std::string const& who = particle.GetParticleName();
  std::set<int> found;
  for (G4VProcess const* process : active_processes(particle)) {
    std::string const& name = process->GetProcessName();
    auto const ours = counterparts().find(process->GetProcessSubType());
    if (name == "TransportationWithMsc") {
      found.insert(fMultipleScattering);
      differences.add(replaced, "any but UrbanMsc in " + name);
    } else if (name == "Cerenkov" || name == "Scintillation") {
      listed.makes_light = true;
    } else if (process->GetProcessType() == fElectromagnetic && ours != counterparts().end()) {
      found.insert(ours->first);
      if (is_biased(*process)) differences.add("Cross sections that Fluence does not bias", name);
      for (std::string const& model : models_of(*process)) {
        if (!ours->second.models.contains(model))
          differences.add(replaced, fmt::format("{} in {}", model, name));
      }
    } else if (process->GetProcessType() != fTransportation) {
      differences.add("Processes that offloaded tracks do not undergo",
                      fmt::format("{} of {}", name, who));
    }
  }
  for (auto const& [subtype, ours] : counterparts()) {
    if (ours.particles.contains(who) && !found.contains(subtype)) {
      differences.add("Processes that the physics list lacks, but offloaded tracks undergo",
                      fmt::format("{} of {}", ours.name, who));
    }
  }
  listed.msc = listed.msc || found.contains(fMultipleScattering);
  listed.rayleigh = listed.rayleigh || found.contains(fRayleigh);
}

void check_em_parameters(Differences& differences) {
  auto const expect = [&](char const* name, double theirs, double ours) {
    if (std::fabs(theirs - ours) <= 1e-9 * ours) return;
    differences.add("Options that Fluence does not follow",
                    fmt::format("{} is {:g} (Fluence has {:g})", name, theirs, ours));
  };
  G4EmParameters const& em = *G4EmParameters::Instance();
  expect("ApplyCuts", em.ApplyCuts(), false);
  expect("Fluo", em.Fluo(), false);
  expect("LPM", em.LPM(), true);
  expect("LossFluctuation", em.LossFluctuation(), true);
  expect("FluctuationType", em.FluctuationType(), fUniversalFluctuation);
  expect("EnablePolarisation", em.EnablePolarisation(), false);
  expect("QuantumEntanglement", em.QuantumEntanglement(), false);
  expect("UseCutAsFinalRange", em.UseCutAsFinalRange(), false);
  expect("DirectionalSplitting", em.GetDirectionalSplitting(), false);
  expect("LowestElectronEnergy/keV", em.LowestElectronEnergy() / CLHEP::keV, 1);
  expect("LinearLossLimit", em.LinearLossLimit(), 0.01);
  expect("LateralDisplacement", em.LateralDisplacement(), true);
  expect("UseMottCorrection", em.UseMottCorrection(), false);
  expect("MscStepLimitType", em.MscStepLimitType(), fUseSafety);
  expect("MscRangeFactor", em.MscRangeFactor(), 0.04);
  expect("MscSafetyFactor", em.MscSafetyFactor(), 0.6);
  expect("MscLambdaLimit/mm", em.MscLambdaLimit() / CLHEP::mm, 1);
  G4ProductionCutsTable const& cuts = *G4ProductionCutsTable::GetProductionCutsTable();
  expect("the lowest cut/eV", cuts.GetLowEdgeEnergy() / CLHEP::eV, 990);
}

/// G4EmParameters has no getter for the step function, so this reads it from the printed listing.
void check_step_function(Differences& differences) {
  std::ostringstream listing;
  G4EmParameters::Instance()->StreamInfo(listing);
  std::istringstream lines(listing.str());
  for (std::string line; std::getline(lines, line);) {
    if (line.starts_with("Step function for e+-") && !line.ends_with("(0.2, 1 mm)")) {
      differences.add("Options that Fluence does not follow",
                      fmt::format("StepFunction is {} (Fluence has (0.2, 1 mm))",
                                  line.substr(line.rfind('('))));
    }
  }
}

}  // namespace

PhysicsOptions check_physics_list(Differences& differences) {
  PhysicsOptions listed;
  for (G4ParticleDefinition const* particle : offloaded_particles()) {
    check_particle(*particle, listed, differences);
  }
  check_em_parameters(differences);
  check_step_function(differences);
  return listed;
}

void check_user_actions(Options const& options, Differences& differences) {
  constexpr char const* unseen = "These do not see offloaded tracks";
  G4EventManager& events = *G4EventManager::GetEventManager();
  if (events.GetUserSteppingAction()) differences.add(unseen, "the stepping action");
  if (events.GetUserTrackingAction()) differences.add(unseen, "the tracking action");
  if (events.GetUserStackingAction())
    differences.add(unseen, "the stacking action (their secondaries)");
  if (events.GetTrackingManager()->GetStoreTrajectory() != 0)
    differences.add(unseen, "trajectories");

  auto& transportation = *G4TransportationManager::GetTransportationManager();
  auto const worlds = transportation.GetWorldsIterator();
  for (std::size_t i = 1; i < transportation.GetNoWorlds(); ++i) {
    differences.add("Parallel worlds and scoring meshes do not see offloaded tracks",
                    worlds[static_cast<std::ptrdiff_t>(i)]->GetName());
  }
  if (options.hits == Hits::sums) {
    differences.add(
        "Sums reach a detector as one electron's step for each cell, so these do not apply",
        "Birks's law, filters, times and track ids");
  }
}

}  // namespace fluence::geant4
