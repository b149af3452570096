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

/// From the event's own stream, so that no other event or thread has a say in it.
std::uint64_t draw_key() {
  auto const half = [] { return static_cast<std::uint64_t>(G4UniformRand() * 0x1p32); };
  std::uint64_t const high = half();
  return high << 32 ^ half();
}

}  // namespace

/// Stands in for the user's stepping action while it lives, and calls it. It suspends a track that
/// has reached an offloaded volume.
class TrackingManager::Lookout : public G4UserSteppingAction {
 public:
  Lookout(TrackingManager const& manager, G4SteppingManager& stepping)
      : manager_(manager), stepping_(stepping), users_(stepping.GetUserAction()) {
    stepping_.SetUserAction(this);
  }
  ~Lookout() override { stepping_.SetUserAction(users_); }

  void UserSteppingAction(G4Step const* step) override {
    if (users_) users_->UserSteppingAction(step);
    G4Track& track = *step->GetTrack();
    arrived_ = track.GetTrackStatus() == fAlive && manager_.suits(track) &&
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

TrackingManager::TrackingManager(std::shared_ptr<Plan const> plan, Balance& balance)
    : plan_(std::move(plan)), balance_(balance) {
  for (G4ParticleDefinition const* const particle : offloaded_particles()) {
    if (!particle->GetTrackingManager()) continue;
    throw std::invalid_argument(particle->GetParticleName() +
                                " has a tracking manager already; remove it, or use the mode off");
  }
  if (plan_->engine) shipment_.emplace(*plan_);
  if (SoftLast::is_allowed()) order_.emplace();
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
  // One that came back is suspended. Geant4 moves it at least one step, so the two cannot pass it
  // to and fro where they disagree about a boundary.
  bool const ready = track->GetTrackStatus() != fSuspend && suits(*track) &&
                     (plan_->everywhere || offloads(volume_ahead(*track)));
  if (!ready && !follow_with_geant4(owned)) return;
  bool const entering =
      !ready && track->GetStep()->GetPostStepPoint()->GetStepStatus() == fGeomBoundary;
  reporting_failure([&] { offload(std::move(owned), entering); });
}

void TrackingManager::FlushEvent() {
  if (shipment_) reporting_failure([&] { shipment_->receive(balance_); });
}

/// Sums cannot carry a weight, but steps take their ancestor's.
bool TrackingManager::suits(G4Track const& track) const {
  return track.GetKineticEnergy() <= transport::highest_energy &&
         (track.GetWeight() == 1 || plan_->hits != Hits::sums);
}

bool TrackingManager::offloads(G4VPhysicalVolume const* placed) const {
  return placed && plan_->offloaded.contains(placed->GetLogicalVolume());
}

/// Does what G4EventManager does with other particles. Returns whether to offload the track now.
bool TrackingManager::follow_with_geant4(std::unique_ptr<G4Track>& track) {
  G4EventManager& events = *G4EventManager::GetEventManager();
  G4TrackingManager& tracking = *events.GetTrackingManager();
  Lookout lookout(*this, *tracking.GetSteppingManager());
  tracking.ProcessOneTrack(track.get());
  delete tracking.GimmeTrajectory();

  G4TrackVector& secondaries = *tracking.GimmeSecondaries();
  G4TrackStatus const status = track->GetTrackStatus();
  if (status == fKillTrackAndSecondaries || events.GetConstCurrentEvent()->IsAborted()) {
    for (G4Track const* const secondary : secondaries) delete secondary;
    secondaries.clear();
    return false;
  }
  bool const arrived = lookout.arrived() && status == fSuspend;
  if (!arrived && status != fStopAndKill) events.GetStackManager()->PushOneTrack(track.release());
  events.StackTracks(&secondaries);
  return arrived;
}

void TrackingManager::offload(std::unique_ptr<G4Track> track, bool entering) {
  // Drawn at the speed of light too, so that the hadrons of both modes have the same histories.
  key_ = balance_.tracks == 0 ? draw_key() : key_ + 0x9e3779b97f4a7c15;

  double const energy =
      transport::Particle{{}, track->GetKineticEnergy(), species_of(*track)}.available_energy();
  ++balance_.tracks;
  balance_.offloaded += energy;
  if (shipment_) {
    shipment_->send(std::move(track), key_, entering);
  } else {
    balance_.killed += energy;
  }
}

}  // namespace fluence::geant4
