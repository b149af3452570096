#include "actions.hpp"

#include <G4Event.hh>
#include <G4PhysicalConstants.hh>
#include <G4Positron.hh>
#include <G4Step.hh>
#include <G4UserEventAction.hh>
#include <G4UserSteppingAction.hh>
#include <G4VProcess.hh>
#include <G4VUserPrimaryGeneratorAction.hh>
#include <Randomize.hh>
#include <array>
#include <utility>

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
    auto* const vertex = new G4PrimaryVertex(shot.position, shot.time);
    vertex->SetPrimary(particle);
    return vertex;
  }

  Job& job_;
};

/// Follows the energy of the tracks that Geant4 itself transports.
class Accountant : public G4UserSteppingAction {
 public:
  void UserSteppingAction(G4Step const* step) override {
    deposited_ += step->GetTotalEnergyDeposit();
    G4Track const& track = *step->GetTrack();
    if (track.GetTrackStatus() != fStopAndKill) return;

    G4StepPoint const& end = *step->GetPostStepPoint();
    G4VProcess const* const cause = end.GetProcessDefinedStep();
    double const energy = available_energy(track.GetDefinition(), end.GetKineticEnergy());
    if (end.GetStepStatus() == fWorldBoundary) {
      escaped_ += energy;
    } else if (cause && cause->GetProcessType() == fTransportation) {
      killed_ += energy;
    }
  }

  /// Adds Fluence's part, and begins anew.
  void close(EventRecord& record) {
    fluence::geant4::Balance const fluence = fluence::geant4::event_balance();
    record.deposited = std::exchange(deposited_, 0) + fluence.deposited;
    record.escaped = std::exchange(escaped_, 0) + fluence.escaped;
    record.killed = std::exchange(killed_, 0) + fluence.killed;
    record.offloaded = fluence.offloaded;
  }

 private:
  double deposited_ = 0;
  double escaped_ = 0;
  double killed_ = 0;
};

class Recorder : public G4UserEventAction {
 public:
  Recorder(Job& job, Accountant& accountant) : job_(job), accountant_(accountant) {}

  void EndOfEventAction(G4Event const* event) override {
    EventRecord& record = job_.records[event->GetEventID()];
    accountant_.close(record);
    record.hits = static_cast<CalorimeterHits*>(event->GetHCofThisEvent()->GetHC(0))->hits;
    for (VolumeHit const& hit : record.hits) record.response += hit.energy_deposit;
  }

 private:
  Job& job_;
  Accountant& accountant_;
};

}  // namespace

void Actions::Build() const {
  auto* const accountant = new Accountant;
  SetUserAction(new Generator(job_));
  SetUserAction(accountant);
  SetUserAction(new Recorder(job_, *accountant));
}
