#include "geant4/internals.hpp"

#include <G4EventManager.hh>
#include <G4GammaConversionToMuons.hh>
#include <G4GammaGeneralProcess.hh>
#include <G4OpBoundaryProcess.hh>
#include <G4ParallelWorldProcess.hh>
#include <G4VEmProcess.hh>
#include <G4VEnergyLossProcess.hh>
#include <G4Version.hh>

namespace fluence::geant4::internals {

/// An explicit instantiation may name a private member. This one defines `member(Tag)` to return
/// it.
template <class Tag, typename Tag::Pointer Member>
struct Access {
  friend typename Tag::Pointer member(Tag) { return Member; }
};

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types and names
#define FLUENCE_ACCESS(Tag, Type, Class, name) \
  struct Tag {                                 \
    using Pointer = Type Class::*;             \
    friend Pointer member(Tag);                \
  };                                           \
  template struct Access<Tag, &Class::name>
// NOLINTEND(bugprone-macro-parentheses)

FLUENCE_ACCESS(LastTrackId, int, G4EventManager, trackIDCounter);
FLUENCE_ACCESS(Trajectories, G4TrajectoryContainer*, G4EventManager, trajectoryContainer);
FLUENCE_ACCESS(IsAborted, bool, G4EventManager, abortRequested);
FLUENCE_ACCESS(MoreWaitingStacks, int, G4StackManager, numberOfAdditionalWaitingStacks);
FLUENCE_ACCESS(Tracked, G4Track*, G4TrackingManager, fpTrack);
FLUENCE_ACCESS(Stepped, G4Track*, G4SteppingManager, fTrack);
FLUENCE_ACCESS(Volume, G4VPhysicalVolume*, G4SteppingManager, fCurrentVolume);
FLUENCE_ACCESS(Status, G4StepStatus, G4SteppingManager, fStepStatus);
FLUENCE_ACCESS(AtRest, int, G4SteppingManager, fN2ndariesAtRestDoIt);
FLUENCE_ACCESS(AlongStep, int, G4SteppingManager, fN2ndariesAlongStepDoIt);
FLUENCE_ACCESS(PostStep, int, G4SteppingManager, fN2ndariesPostStepDoIt);
FLUENCE_ACCESS(DiscreteBiasing, G4EmBiasingManager*, G4VEmProcess, biasManager);
FLUENCE_ACCESS(LossBiasing, G4EmBiasingManager*, G4VEnergyLossProcess, biasManager);
FLUENCE_ACCESS(MuonPairs, G4GammaConversionToMuons*, G4GammaGeneralProcess, theConversionMM);
FLUENCE_ACCESS(World, G4VPhysicalVolume*, G4ParallelWorldProcess, fGhostWorld);
FLUENCE_ACCESS(BoundaryStatus, G4OpBoundaryProcessStatus, G4OpBoundaryProcess, fStatus);
#if G4VERSION_NUMBER >= 1120
using Classes = std::map<G4ParticleDefinition const*,
                         std::pair<G4ClassificationOfNewTrack, G4ExceptionSeverity>>;
FLUENCE_ACCESS(DefaultClasses, Classes, G4StackManager, defClassPartDef);
#endif
#undef FLUENCE_ACCESS

}  // namespace fluence::geant4::internals

namespace fluence::geant4 {

ManagerState ManagerState::of_this_thread() {
  G4EventManager& events = *G4EventManager::GetEventManager();
  G4TrackingManager& tracking = *events.GetTrackingManager();
  G4SteppingManager& stepping = *tracking.GetSteppingManager();
  return {events.*member(internals::LastTrackId{}),
          events.*member(internals::Trajectories{}),
          events.*member(internals::IsAborted{}),
          events.GetStackManager()->*member(internals::MoreWaitingStacks{}),
          tracking.*member(internals::Tracked{}),
          stepping.*member(internals::Stepped{}),
          stepping.*member(internals::Volume{}),
          stepping.*member(internals::Status{}),
          stepping.*member(internals::AtRest{}),
          stepping.*member(internals::AlongStep{}),
          stepping.*member(internals::PostStep{})};
}

bool has_default_classifications() {
#if G4VERSION_NUMBER >= 1120
  G4StackManager const& stacks = *G4EventManager::GetEventManager()->GetStackManager();
  return !(stacks.*member(internals::DefaultClasses{})).empty();
#else
  return false;
#endif
}

bool has_biasing_manager(G4VProcess const& process) {
  auto const* const discrete = dynamic_cast<G4VEmProcess const*>(&process);
  auto const* const loss = dynamic_cast<G4VEnergyLossProcess const*>(&process);
  return (discrete && discrete->*member(internals::DiscreteBiasing{})) ||
         (loss && loss->*member(internals::LossBiasing{}));
}

G4VProcess* muon_pair_process(G4GammaGeneralProcess const& process) {
  return process.*member(internals::MuonPairs{});
}

void set_detection_status(G4OpBoundaryProcess& process) {
  process.*member(internals::BoundaryStatus{}) = Detection;
}

G4VPhysicalVolume* world_of(G4ParallelWorldProcess const& process) {
  return process.*member(internals::World{});
}

}  // namespace fluence::geant4
