#include "geant4/observers.hpp"

#include <G4EventManager.hh>
#include <G4MultiFunctionalDetector.hh>
#include <G4MultiSensitiveDetector.hh>
#include <G4OpticalPhoton.hh>
#include <G4PSDoseDeposit3D.hh>
#include <G4PSEnergyDeposit3D.hh>
#include <G4PSTrackLength3D.hh>
#include <G4ParallelWorldProcess.hh>
#include <G4SDChargedFilter.hh>
#include <G4SDParticleFilter.hh>
#include <G4UnitsTable.hh>
#include <G4UserLimits.hh>
#include <algorithm>

#include "geant4/internals.hpp"
#include "geant4/navigation.hpp"

namespace fluence::geant4 {
namespace {

/// A subclass may do anything.
template <class... Classes, class Object>
bool is_exactly(Object const& object) {
  return ((typeid(object) == typeid(Classes)) || ...);
}

/// Whether it would get the same from a cell's deposit and charged track length as from the steps.
bool only_sums(G4VPrimitiveScorer const& scorer) {
  if (scorer.IsScoreWeighted()) return false;
  G4VSDFilter const* const filter = scorer.GetFilter();
  if (is_exactly<G4PSEnergyDeposit, G4PSEnergyDeposit3D, G4PSDoseDeposit, G4PSDoseDeposit3D>(
          scorer)) {
    return !filter && static_cast<G4VPrimitivePlotter const&>(scorer).GetNumberOfHist() == 0;
  }
  // Its unit tells whether it takes the energy or the speed too.
  return is_exactly<G4PSTrackLength, G4PSTrackLength3D>(scorer) && filter &&
         is_exactly<G4SDChargedFilter>(*filter) &&
         G4UnitDefinition::GetCategory(scorer.GetUnit()) == "Length";
}

bool only_sums(G4VSensitiveDetector const& detector) {
  if (detector.GetFilter() || detector.GetROgeometry()) return false;
  if (is_exactly<G4MultiSensitiveDetector>(detector)) {
    auto const& parts = static_cast<G4MultiSensitiveDetector const&>(detector);
    return std::all_of(parts.GetBegin(), parts.GetEnd(),
                       [](G4VSensitiveDetector const* part) { return only_sums(*part); });
  }
  if (!is_exactly<G4MultiFunctionalDetector>(detector)) return false;
  auto const& scorers = static_cast<G4MultiFunctionalDetector const&>(detector);
  for (int i = 0; i < scorers.GetNumberOfPrimitives(); ++i) {
    if (!only_sums(*scorers.GetPrimitive(i))) return false;
  }
  return true;
}

/// Only filters that go by the particle alone can be asked beforehand.
bool rejects_photons(G4VSDFilter const* filter) {
  if (!filter || !is_exactly<G4SDParticleFilter, G4SDChargedFilter>(*filter)) return false;
  G4Track photon(new G4DynamicParticle(G4OpticalPhoton::Definition(), {0, 0, 1}, 3 * CLHEP::eV), 0,
                 {});
  G4Step step;
  step.SetTrack(&photon);
  return !filter->Accept(&step);
}

bool ignores_photons(G4VSensitiveDetector const& detector) {
  if (rejects_photons(detector.GetFilter())) return true;
  if (is_exactly<G4MultiSensitiveDetector>(detector)) {
    auto const& parts = static_cast<G4MultiSensitiveDetector const&>(detector);
    return std::all_of(parts.GetBegin(), parts.GetEnd(),
                       [](G4VSensitiveDetector const* part) { return ignores_photons(*part); });
  }
  if (!is_exactly<G4MultiFunctionalDetector>(detector)) return false;
  auto const& scorers = static_cast<G4MultiFunctionalDetector const&>(detector);
  for (int i = 0; i < scorers.GetNumberOfPrimitives(); ++i) {
    if (!rejects_photons(scorers.GetPrimitive(i)->GetFilter())) return false;
  }
  return true;
}

}  // namespace

std::vector<std::string> find_photon_observers(std::vector<G4LogicalVolume const*> const& lit) {
  std::vector<std::string> found;
  G4EventManager& events = *G4EventManager::GetEventManager();
  if (events.GetUserStackingAction()) found.emplace_back("the stacking action");
  if (has_default_classifications()) found.emplace_back("the stack's default classifications");
  if (events.GetUserTrackingAction()) found.emplace_back("the tracking action");
  if (events.GetUserSteppingAction()) found.emplace_back("the stepping action");
  if (events.GetTrackingManager()->GetStoreTrajectory() != 0) found.emplace_back("trajectories");
  for (G4LogicalVolume const* const volume : lit) {
    G4VSensitiveDetector const* const detector = volume->GetSensitiveDetector();
    if (detector && !ignores_photons(*detector)) {
      found.push_back("the detector " + detector->GetName() + " in " + volume->GetName());
    }
    if (volume->GetRegion() && volume->GetRegion()->GetRegionalSteppingAction()) {
      found.push_back("the stepping action of " + volume->GetRegion()->GetName());
    }
  }
  return found;
}

bool has_special_cuts(G4LogicalVolume const& volume, ListedProcesses const& processes) {
  G4UserLimits* const limits = volume.GetUserLimits();
  auto const cuts = [](ParticleProcesses const& listed) { return listed.special_cuts != nullptr; };
  if (!limits || std::ranges::none_of(processes, cuts)) return false;
  if (!is_exactly<G4UserLimits>(*limits)) return true;
  G4Track const any;
  return std::min(limits->GetUserMaxTrackLength(any), limits->GetUserMaxTime(any)) < DBL_MAX ||
         std::max(limits->GetUserMinEkine(any), limits->GetUserMinRange(any)) > 0;
}

Observers find_observers(Options const& options, ListedProcesses const& processes,
                         Differences& differences) {
  Observers found;
  auto const need = [&](bool Observers::*what, std::string const& who) {
    if (options.hits == Hits::sums) {
      differences.add("With sums, these miss the offloaded steps", who);
    } else {
      found.replays = found.*what = true;
    }
  };

  G4EventManager& events = *G4EventManager::GetEventManager();
  if (events.GetUserStackingAction()) need(&Observers::classifies, "the stacking action");
  if (has_default_classifications())
    need(&Observers::classifies, "the stack's default classifications");
  if (events.GetUserTrackingAction()) need(&Observers::every_step, "the tracking action");
  if (events.GetUserSteppingAction()) need(&Observers::every_step, "the stepping action");
  if (events.GetTrackingManager()->GetStoreTrajectory() != 0)
    need(&Observers::every_step, "trajectories");
  for (ParticleProcesses const& listed : processes) {
    for (G4VProcess const* const process : listed.discrete) {
      need(&Observers::splits_steps, "the process " + process->GetProcessName());
    }
    for (G4VProcess const* const process : listed.parallel_worlds) {
      need(&Observers::splits_steps, "the parallel world " + process->GetProcessName());
    }
  }

  for (G4LogicalVolume const* const volume :
       volumes_within(*tracking_navigator().GetWorldVolume()->GetLogicalVolume())) {
    G4VSensitiveDetector const* const detector = volume->GetSensitiveDetector();
    if (detector && !only_sums(*detector)) {
      need(&Observers::replays, "the detector " + detector->GetName() + " (but for their sums)");
    }
    if (volume->GetRegion() && volume->GetRegion()->GetRegionalSteppingAction()) {
      need(&Observers::replays, "the stepping action of " + volume->GetRegion()->GetName());
    }
    if (has_special_cuts(*volume, processes)) {
      need(&Observers::replays, "the user's cuts in " + volume->GetName());
    }
  }
  found.every_step = found.every_step || found.splits_steps;
  found.every_track = found.classifies || found.every_step;
  return found;
}

}  // namespace fluence::geant4
