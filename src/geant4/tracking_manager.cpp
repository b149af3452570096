#include "geant4/tracking_manager.hpp"

#include <G4Event.hh>
#include <G4EventManager.hh>
#include <G4UserSteppingAction.hh>
#include <G4VTrajectory.hh>
#include <Randomize.hh>

#include "geant4/navigation.hpp"
#include "geant4/particles.hpp"

namespace fluence::geant4 {
namespace {

/// A random key from the event's own engine, so that it depends on no other event or thread.
std::uint64_t draw_key() {
  auto const half = [] { return static_cast<std::uint64_t>(G4UniformRand() * 0x1p32); };
  std::uint64_t const high = half();
  return high << 32 ^ half();
}

}  // namespace

/// A stepping action that suspends a track when it reaches an offloaded volume. For its lifetime it
/// replaces the user's action, which it calls first.
class TrackingManager::SuspendOnEntry : public G4UserSteppingAction {
 public:
  SuspendOnEntry(TrackingManager const& manager, G4SteppingManager& stepping)
      : manager_(manager), stepping_(stepping), users_(stepping.GetUserAction()) {
    stepping_.SetUserAction(this);
  }
  ~SuspendOnEntry() override { stepping_.SetUserAction(users_); }

  void UserSteppingAction(G4Step const* step) override {
    if (users_) users_->UserSteppingAction(step);
    G4Track& track = *step->GetTrack();
    arrived_ = track.GetTrackStatus() == fAlive && manager_.can_offload(track) &&
               manager_.offloads(step->GetPostStepPoint()->GetPhysicalVolume());
    if (arrived_) track.SetTrackStatus(fSuspend);
  }

  bool arrived() const { return arrived_; }

 private:
  TrackingManager const& manager_;
  G4SteppingManager& stepping_;
  G4UserSteppingAction* users_;
  bool arrived_ = false;
};

TrackingManager::TrackingManager(std::shared_ptr<RunPlan const> plan, Balance& balance)
    : plan_(std::move(plan)), balance_(balance) {
  for (G4ParticleDefinition const* const particle : offloaded_particles()) {
    if (!particle->GetTrackingManager()) continue;
    throw std::invalid_argument(particle->GetParticleName() +
                                " has a tracking manager already; remove it, or use the mode off");
  }
  if (plan_->offload) event_.emplace(*plan_);
  if (SlowBaryonsLast::is_allowed()) stacking_.emplace();
  for (G4ParticleDefinition* const particle : offloaded_particles()) {
    particle->SetTrackingManager(this);
  }
}

TrackingManager::~TrackingManager() {
  for (G4ParticleDefinition* const particle : offloaded_particles()) {
    particle->SetTrackingManager(nullptr);
  }
}

void TrackingManager::HandOverOneTrack(G4Track* track) {
  std::unique_ptr<G4Track> owned(track);
  // A track that the device returned is suspended. Geant4 moves it at least one step, so that the
  // two cannot pass it back and forth for ever where they disagree about a boundary.
  bool const ready = track->GetTrackStatus() != fSuspend && can_offload(*track) &&
                     (plan_->everywhere || offloads(volume_ahead(*track)));
  if (!ready && !track_with_geant4(owned)) return;
  bool const entering =
      !ready && track->GetStep()->GetPostStepPoint()->GetStepStatus() == fGeomBoundary;
  reporting_failure([&] { offload(std::move(owned), entering); });
}

void TrackingManager::FlushEvent() {
  if (event_) reporting_failure([&] { event_->flush(balance_); });
}

/// Whether the track may be offloaded. Cell sums have no weights; steps take their ancestor's.
bool TrackingManager::can_offload(G4Track const& track) const {
  return track.GetKineticEnergy() <= transport::highest_energy &&
         (track.GetWeight() == 1 || plan_->hits != Hits::sums);
}

bool TrackingManager::offloads(G4VPhysicalVolume const* placed) const {
  return placed && plan_->offloaded.contains(placed->GetLogicalVolume());
}

/// Tracks it with Geant4, as G4EventManager does other particles. Returns whether it has reached an
/// offloaded volume.
bool TrackingManager::track_with_geant4(std::unique_ptr<G4Track>& track) {
  G4EventManager& events = *G4EventManager::GetEventManager();
  G4TrackingManager& tracking = *events.GetTrackingManager();
  SuspendOnEntry action(*this, *tracking.GetSteppingManager());
  tracking.ProcessOneTrack(track.get());
  delete tracking.GimmeTrajectory();

  G4TrackVector& secondaries = *tracking.GimmeSecondaries();
  G4TrackStatus const status = track->GetTrackStatus();
  if (status == fKillTrackAndSecondaries || events.GetConstCurrentEvent()->IsAborted()) {
    for (G4Track const* const secondary : secondaries) delete secondary;
    secondaries.clear();
    return false;
  }
  bool const arrived = action.arrived() && status == fSuspend;
  if (!arrived && status != fStopAndKill) events.GetStackManager()->PushOneTrack(track.release());
  events.StackTracks(&secondaries);
  return arrived;
}

void TrackingManager::offload(std::unique_ptr<G4Track> track, bool entering) {
  // Drawn in the mode speed-of-light too, so that hadrons have the same histories in both modes.
  key_ = balance_.tracks == 0 ? draw_key() : key_ + 0x9e3779b97f4a7c15;

  double const energy =
      transport::Particle{{}, track->GetKineticEnergy(), species_of(*track)}.available_energy();
  ++balance_.tracks;
  balance_.offloaded += energy;
  if (event_) {
    event_->submit(std::move(track), key_, entering);
  } else {
    balance_.killed += energy;
  }
}

}  // namespace fluence::geant4
