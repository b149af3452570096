#include "geant4/tracking_manager.hpp"

#include "geant4/navigation.hpp"
#include "geant4/particles.hpp"

namespace fluence::geant4 {

TrackingManager::TrackingManager(std::shared_ptr<RunPlan const> plan, Balance& balance)
    : plan_(std::move(plan)), event_(*plan_, tracker_, balance) {
  for (transport::Species const species : shower_species) {
    G4ParticleDefinition const* const particle = particle_of(species);
    if (!particle->GetTrackingManager()) continue;
    throw std::invalid_argument(particle->GetParticleName() +
                                " has a tracking manager already; remove it, or use the mode off");
  }
  for (transport::Species const species : offloaded_species(plan_->has_muons)) {
    particle_of(species)->SetTrackingManager(this);
  }
}

TrackingManager::~TrackingManager() {
  for (transport::Species const species : offloaded_species(plan_->has_muons)) {
    particle_of(species)->SetTrackingManager(nullptr);
  }
}

void TrackingManager::HandOverOneTrack(G4Track* track) {
  OffloadedTrack offloaded{std::unique_ptr<G4Track>(track)};
  bool const is_ready =
      (track->GetTrackStatus() == fAlive || track->GetTrackStatus() == fSuspend) &&
      tracker_.can_offload(*track) &&
      (plan_->everywhere || tracker_.offloads(volume_ahead(*track)));
  if (!is_ready) offloaded = tracker_.process(std::move(offloaded.track));
  if (offloaded.track) reporting_failure([&] { event_.submit(std::move(offloaded)); });
}

}  // namespace fluence::geant4
