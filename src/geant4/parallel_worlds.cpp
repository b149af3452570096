#include "geant4/parallel_worlds.hpp"

#include <G4GeometryTolerance.hh>
#include <G4LogicalVolume.hh>
#include <G4ParallelWorldProcess.hh>
#include <G4VSensitiveDetector.hh>
#include <G4VSolid.hh>
#include <algorithm>

#include "geant4/internals.hpp"
#include "geant4/navigation.hpp"

namespace fluence::geant4 {
namespace {

G4VSensitiveDetector* detector_in(G4TouchableHandle const& touchable) {
  G4VPhysicalVolume const* const placed = touchable->GetVolume();
  return placed ? placed->GetLogicalVolume()->GetSensitiveDetector() : nullptr;
}

/// Boundaries that are closer than this are the same.
double surface_tolerance() { return G4GeometryTolerance::GetInstance()->GetSurfaceTolerance(); }

}  // namespace

void ParallelWorlds::start(G4Track const& track, ParticleProcesses const& processes) {
  active_.clear();
  for (G4ParallelWorldProcess const* const process : processes.parallel_worlds) {
    auto found = std::ranges::find(worlds_, process, &World::process);
    if (found == worlds_.end()) {
      found = worlds_.insert(found, std::make_unique<World>());
      (*found)->process = process;
      (*found)->navigator.SetWorldVolume(world_of(*process));
      (*found)->navigator.SetPushVerbosity(false);
    }
    World& world = *active_.emplace_back(found->get());
    world.navigator.LocateGlobalPointAndSetup(track.GetPosition(), &track.GetMomentumDirection(),
                                              false, false);
    world.touchable = world.navigator.CreateTouchableHistory();
    world.status = fUndefined;
  }
}

double ParallelWorlds::distance(G4ThreeVector const& position, G4ThreeVector const& direction,
                                double limit) {
  direction_ = direction;
  double const tolerance = surface_tolerance();
  double nearest = DBL_MAX;
  for (World* const world : active_) {
    double safety = 0;
    world->distance =
        limit > 0 && world->touchable->GetVolume()
            ? world->navigator.ComputeStep(position, direction, limit + 2 * tolerance, safety)
            : DBL_MAX;
    nearest = std::min(nearest, world->distance);
  }
  return nearest < limit - tolerance ? nearest : limit;
}

G4VProcess const* ParallelWorlds::limiting_process() const {
  return (*std::ranges::min_element(active_, {}, &World::distance))->process;
}

void ParallelWorlds::score(G4Step& step, double advance) {
  G4ThreeVector const& end = step.GetPostStepPoint()->GetPosition();
  for (World* const world : active_) {
    G4TouchableHandle const from = world->touchable;
    G4StepStatus const first_status = world->status;
    world->status = step.GetPostStepPoint()->GetStepStatus();
    if (world->status == fGeomBoundary) world->status = fPostStepDoItProc;
    if (world->distance <= advance + surface_tolerance()) {
      world->status = fGeomBoundary;
      world->navigator.SetGeometricallyLimitedStep();
      world->navigator.LocateGlobalPointAndUpdateTouchableHandle(end, direction_, world->touchable);
    } else if (from->GetVolume()) {
      world->navigator.LocateGlobalPointWithinVolume(end);
    }

    G4VSensitiveDetector* const detector = detector_in(from);
    if (!detector) continue;
    step_.SetTrack(step.GetTrack());
    step_.SetStepLength(step.GetStepLength());
    step_.SetTotalEnergyDeposit(step.GetTotalEnergyDeposit());
    step_.SetNonIonizingEnergyDeposit(step.GetNonIonizingEnergyDeposit());
    G4StepPoint& pre = *step_.GetPreStepPoint() = *step.GetPreStepPoint();
    G4StepPoint& post = *step_.GetPostStepPoint() = *step.GetPostStepPoint();
    pre.SetStepStatus(first_status);
    pre.SetTouchableHandle(from);
    pre.SetSensitiveDetector(detector);
    post.SetStepStatus(world->status);
    post.SetTouchableHandle(world->touchable);
    post.SetSensitiveDetector(detector_in(world->touchable));
    step_.SetSecondary(step.GetfSecondary());
    detector->Hit(&step_);
    step_.SetSecondary(nullptr);  // or it would delete them
  }
}

double finest_parallel_volume(ParticleProcesses const& processes) {
  double finest = DBL_MAX;
  for (G4ParallelWorldProcess const* const process : processes.parallel_worlds) {
    for (G4LogicalVolume const* const volume :
         volumes_within(*world_of(*process)->GetLogicalVolume())) {
      G4ThreeVector low;
      G4ThreeVector high;
      volume->GetSolid()->BoundingLimits(low, high);
      finest = std::min({finest, high.x() - low.x(), high.y() - low.y(), high.z() - low.z()});
    }
  }
  return finest;
}

}  // namespace fluence::geant4
