#include "actions.hpp"

#include <G4Event.hh>
#include <G4EventManager.hh>
#include <G4OpticalPhoton.hh>
#include <G4PhysicalConstants.hh>
#include <G4Positron.hh>
#include <G4UserEventAction.hh>
#include <G4UserStackingAction.hh>
#include <G4VUserPrimaryGeneratorAction.hh>
#include <Randomize.hh>
#include <array>

#include "geant4/offload.hpp"

namespace {

double available_energy(G4ParticleDefinition const* particle, double kinetic) {
  return kinetic + (particle == G4Positron::Definition() ? 2 * electron_mass_c2 : 0);
}

class Generator : public G4VUserPrimaryGeneratorAction {
 public:
  explicit Generator(Job& job) : job_(job) {}

  void GeneratePrimaries(G4Event* event) override {
    // With its own seeds, an event is the same under every run manager.
    int const id = event->GetEventID();
    std::array<long, 3> const seeds{job_.seed, id + 1L, 0};
    G4Random::setTheSeeds(seeds.data());

    EventRecord& record = job_.records[id];
    for (Shot const& shot : job_.primaries[id % job_.primaries.size()]) {
      for (int i = 0; i < shot.count; ++i) event->AddPrimaryVertex(vertex_of(shot));
      record.primaries += shot.count;
      record.source += shot.count * available_energy(shot.particle, shot.energy);
    }
  }

 private:
  static G4PrimaryVertex* vertex_of(Shot const& shot) {
    auto* const particle = new G4PrimaryParticle(shot.particle);
    particle->SetKineticEnergy(shot.energy);
    particle->SetMomentumDirection(shot.direction);
    if (shot.particle->GetParticleName() == "opticalphoton") {
      particle->SetPolarization(
          shot.direction.orthogonal().unit().rotate(twopi * G4UniformRand(), shot.direction));
    }
    auto* const vertex = new G4PrimaryVertex(shot.position, shot.time);
    vertex->SetPrimary(particle);
    return vertex;
  }

  Job& job_;
};

class Recorder : public G4UserEventAction {
 public:
  explicit Recorder(Job& job) : job_(job) {}

  void EndOfEventAction(G4Event const* event) override {
    EventRecord& record = job_.records[event->GetEventID()];
    fluence::geant4::Balance const fluence = fluence::geant4::event_balance();
    record.offloaded = fluence.offloaded;
    record.deposited = fluence.deposited;
    record.escaped = fluence.escaped;
    record.killed = fluence.killed;
    record.returned = fluence.returned;
    record.photons += fluence.optical_photons;
    record.hits = static_cast<CalorimeterHits*>(event->GetHCofThisEvent()->GetHC(0))->hits;
    for (VolumeHit const& hit : record.hits) record.response += hit.energy_deposit;
    record.detected =
        std::move(static_cast<PhotonHits*>(event->GetHCofThisEvent()->GetHC(1))->hits);
  }

 private:
  Job& job_;
};

class PhotonCounter : public G4UserStackingAction {
 public:
  explicit PhotonCounter(Job& job) : job_(job) {}

  G4ClassificationOfNewTrack ClassifyNewTrack(G4Track const* track) override {
    if (track->GetDefinition() == G4OpticalPhoton::Definition()) {
      G4Event const& event = *G4EventManager::GetEventManager()->GetConstCurrentEvent();
      ++job_.records[event.GetEventID()].photons;
    }
    return fUrgent;
  }

 private:
  Job& job_;
};

}  // namespace

void Actions::Build() const {
  SetUserAction(new Generator(job_));
  SetUserAction(new Recorder(job_));
  if (job_.counts_photons) SetUserAction(new PhotonCounter(job_));
}
