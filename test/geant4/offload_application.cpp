#include "offload_application.hpp"

#include <fmt/format.h>

#include <G4EmStandardPhysics.hh>
#include <G4Event.hh>
#include <G4EventManager.hh>
#include <G4MultiSensitiveDetector.hh>
#include <G4ParticleTable.hh>
#include <G4RunManagerFactory.hh>
#include <G4SDManager.hh>
#include <G4SDParticleFilter.hh>
#include <G4UImanager.hh>
#include <G4VModularPhysicsList.hh>
#include <G4VUserActionInitialization.hh>
#include <G4VUserPrimaryGeneratorAction.hh>
#include <Randomize.hh>

#include "offload_detector.hpp"
#include "support/main.hpp"

namespace fluence::test {
namespace {

std::vector<std::vector<Primary>> primaries;
std::vector<EventRecord> records;

EventRecord& current_record() {
  return records.at(G4EventManager::GetEventManager()->GetConstCurrentEvent()->GetEventID());
}

std::string place_of(G4StepPoint const& point) {
  G4VTouchable const& touchable = *point.GetTouchable();
  std::string place = touchable.GetVolume()->GetName();
  for (int depth = 0; depth < touchable.GetHistoryDepth(); ++depth) {
    place += fmt::format(" {}", touchable.GetCopyNumber(depth));
  }
  G4ThreeVector const probe =
      touchable.GetHistory()->GetTopTransform().TransformPoint({0.111, 0.222, 0.333});
  return place + fmt::format(" in {} {:.2f} {:.2f} {:.2f}",
                             point.GetMaterialCutsCouple()->GetMaterial()->GetName().c_str(),
                             probe.x(), probe.y(), probe.z());
}

class Recorder : public G4VSensitiveDetector {
 public:
  Recorder() : G4VSensitiveDetector("recorder") {}

  void EndOfEvent(G4HCofThisEvent*) override { current_record().balance = geant4::event_balance(); }

  G4bool ProcessHits(G4Step* step, G4TouchableHistory*) override {
    EventRecord& record = current_record();
    G4StepPoint const& pre = *step->GetPreStepPoint();
    G4StepPoint const& post = *step->GetPostStepPoint();
    CellHits& hits = record.cells[place_of(pre)];
    hits.deposit += pre.GetWeight() * step->GetTotalEnergyDeposit();
    hits.length += step->GetStepLength();
    hits.steps += 1;
    hits.entries += pre.GetStepStatus() == fGeomBoundary && step->GetStepLength() > 1e-6 ? 1 : 0;
    hits.volume_agrees = hits.volume_agrees && pre.GetPhysicalVolume()->GetCopyNo() ==
                                                   pre.GetTouchable()->GetCopyNumber();
    hits.last_position = post.GetPosition();
    hits.last_time = post.GetGlobalTime();
    record.track_ids.insert(step->GetTrack()->GetTrackID());
    record.deposit += pre.GetWeight() * step->GetTotalEnergyDeposit();
    if (post.GetStepStatus() == fWorldBoundary) {
      record.escaped += post.GetKineticEnergy() + (post.GetCharge() > 0 ? 2 * post.GetMass() : 0);
    }
    return true;
  }
};

class PhotonRecorder : public G4VSensitiveDetector {
 public:
  PhotonRecorder() : G4VSensitiveDetector("photons") {
    SetFilter(new G4SDParticleFilter("only", "gamma"));
  }

  G4bool ProcessHits(G4Step* step, G4TouchableHistory*) override {
    current_record().photon_deposit += step->GetTotalEnergyDeposit();
    return true;
  }
};

class Gun : public G4VUserPrimaryGeneratorAction {
 public:
  void GeneratePrimaries(G4Event* event) override {
    for (Primary const& primary : primaries.at(event->GetEventID())) {
      auto* const particle = new G4PrimaryParticle(
          G4ParticleTable::GetParticleTable()->FindParticle(primary.particle));
      particle->SetKineticEnergy(primary.energy);
      particle->SetMomentumDirection(primary.direction.unit());
      particle->SetWeight(primary.weight);
      auto* const vertex = new G4PrimaryVertex(primary.position, 5 * CLHEP::ns);
      vertex->SetPrimary(particle);
      event->AddPrimaryVertex(vertex);
    }
  }
};

class Actions : public G4VUserActionInitialization {
 public:
  void Build() const override { SetUserAction(new Gun); }
};

struct Application {
  Application() {
    manager->SetNumberOfThreads(3);
    manager->SetUserInitialization(detector);
    auto* const physics = new G4VModularPhysicsList;
    physics->SetVerboseLevel(0);
    physics->RegisterPhysics(new G4EmStandardPhysics(0));
    physics->RegisterPhysics(new geant4::OffloadPhysics);
    manager->SetUserInitialization(physics);
    manager->SetUserInitialization(new Actions);
    manager->Initialize();
    after_tests = [] { delete G4RunManager::GetRunManager(); };
  }

  G4RunManager* manager = G4RunManagerFactory::CreateRunManager();
  OffloadDetector* detector = new OffloadDetector;
};

Application& application() {
  static Application only;
  return only;
}

}  // namespace

CellHits const& EventRecord::in(std::string const& volume) const {
  auto const found = cells.lower_bound(volume + " ");
  if (found != cells.end() && found->first.starts_with(volume + " ")) return found->second;
  throw std::runtime_error("nothing was seen in " + volume);
}

G4VSensitiveDetector* make_recorder() {
  auto* const both = new G4MultiSensitiveDetector("both");
  for (auto* const part : std::array<G4VSensitiveDetector*, 2>{new Recorder, new PhotonRecorder}) {
    G4SDManager::GetSDMpointer()->AddNewDetector(part);
    both->AddSD(part);
  }
  G4SDManager::GetSDMpointer()->AddNewDetector(both);
  return both;
}

int apply(std::string const& command) {
  application();
  return G4UImanager::GetUIpointer()->ApplyCommand(command);
}

std::vector<G4ThreeVector> const& test_volumes() { return application().detector->test_volumes; }

std::vector<EventRecord> run(std::vector<std::vector<Primary>> const& events,
                             std::vector<std::string> const& settings) {
  std::vector<std::string> all{"mode offload", "hits steps", "regions all", "field_map none"};
  all.insert(all.end(), settings.begin(), settings.end());
  for (std::string const& setting : all) {
    if (test::apply("/fluence/" + setting) != 0) throw std::runtime_error(setting + " failed");
  }
  primaries = events;
  records.assign(events.size(), {});
  G4Random::setTheSeed(1);
  application().manager->BeamOn(static_cast<int>(events.size()));
  return records;
}

}  // namespace fluence::test
