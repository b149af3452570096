#include "replay_application.hpp"

#include <G4Box.hh>
#include <G4DecayPhysics.hh>
#include <G4EmExtraPhysics.hh>
#include <G4EmStandardPhysics.hh>
#include <G4LogicalVolumeStore.hh>
#include <G4MultiFunctionalDetector.hh>
#include <G4MultiSensitiveDetector.hh>
#include <G4NistManager.hh>
#include <G4PSCellCharge.hh>
#include <G4PSCellFlux.hh>
#include <G4PSCylinderSurfaceCurrent.hh>
#include <G4PSCylinderSurfaceFlux.hh>
#include <G4PSDoseDeposit.hh>
#include <G4PSEnergyDeposit.hh>
#include <G4PSFlatSurfaceCurrent.hh>
#include <G4PSFlatSurfaceFlux.hh>
#include <G4PSMinKinEAtGeneration.hh>
#include <G4PSNofCollision.hh>
#include <G4PSNofSecondary.hh>
#include <G4PSNofStep.hh>
#include <G4PSPassageCellCurrent.hh>
#include <G4PSPassageCellFlux.hh>
#include <G4PSPassageTrackLength.hh>
#include <G4PSPopulation.hh>
#include <G4PSSphereSurfaceCurrent.hh>
#include <G4PSSphereSurfaceFlux.hh>
#include <G4PSTermination.hh>
#include <G4PSTrackCounter.hh>
#include <G4PSTrackLength.hh>
#include <G4PSVolumeFlux.hh>
#include <G4PVPlacement.hh>
#include <G4ProcessManager.hh>
#include <G4RunManager.hh>
#include <G4SDChargedFilter.hh>
#include <G4SDManager.hh>
#include <G4ScoringManager.hh>
#include <G4Sphere.hh>
#include <G4StepLimiterPhysics.hh>
#include <G4Tubs.hh>
#include <G4UImanager.hh>
#include <G4UserEventAction.hh>
#include <G4VDiscreteProcess.hh>
#include <G4VModularPhysicsList.hh>
#include <G4VUserDetectorConstruction.hh>
#include <G4VUserPrimaryGeneratorAction.hh>
#include <G4ePairProduction.hh>
#include <Randomize.hh>
#include <utility>

#include "geant4/offload.hpp"
#include "support/main.hpp"

// Lengths are in mm.
namespace fluence::test {
namespace {

Study const* current = nullptr;
std::vector<Scores> scores;

G4LogicalVolume& logical_volume(std::string const& name) {
  return *G4LogicalVolumeStore::GetInstance()->GetVolume(name);
}

class Geometry : public G4VUserDetectorConstruction {
 public:
  G4VPhysicalVolume* Construct() override {
    G4LogicalVolume* world = nullptr;
    auto const put = [&](G4VSolid* solid, char const* material, G4Transform3D const& where) {
      auto* const logical = new G4LogicalVolume(
          solid, G4NistManager::Instance()->FindOrBuildMaterial(material), solid->GetName());
      return new G4PVPlacement(where, logical, solid->GetName(), world, false, 0);
    };
    G4VPhysicalVolume* const top = put(new G4Box("world", 2000, 500, 500), "G4_Galactic", {});
    world = top->GetLogicalVolume();
    put(new G4Box("slab", 100, 100, 10), "G4_POLYSTYRENE", {});
    put(new G4Sphere("ball", 10, 20, 0, CLHEP::twopi, 0, CLHEP::pi), "G4_WATER",
        G4TranslateX3D(500));
    put(new G4Tubs("pipe", 10, 20, 50, 0, CLHEP::twopi), "G4_WATER",
        G4TranslateX3D(1000) * G4RotateX3D(CLHEP::halfpi));
    put(new G4Box("lead", 100, 100, 2.5), "G4_Pb", G4TranslateX3D(-500));
    logical_volume("slab").GetMaterial()->GetIonisation()->SetBirksConstant(0.126);
    auto* const region = new G4Region("Slab");
    region->AddRootLogicalVolume(&logical_volume("slab"));
    region->SetProductionCuts(new G4ProductionCuts);
    region->GetProductionCuts()->SetProductionCut(0.1);
    return top;
  }
};

class Absorber : public G4VDiscreteProcess {
 public:
  Absorber() : G4VDiscreteProcess("absorber") {}

  double GetMeanFreePath(G4Track const& track, double, G4ForceCondition*) override {
    return track.GetVolume()->GetName() == "slab" ? current->absorption_length : DBL_MAX;
  }

  G4VParticleChange* PostStepDoIt(G4Track const& track, G4Step const&) override {
    score("absorbed at z", track.GetPosition().z() + 10);
    score("absorbed");
    aParticleChange.Initialize(track);
    aParticleChange.ProposeTrackStatus(fStopAndKill);
    return &aParticleChange;
  }
};

class Gun : public G4VUserPrimaryGeneratorAction {
 public:
  void GeneratePrimaries(G4Event* event) override {
    scores.emplace_back();
    for (Shot const& shot : current->shots) {
      auto* const particle =
          new G4PrimaryParticle(G4ParticleTable::GetParticleTable()->FindParticle(shot.particle));
      particle->SetKineticEnergy(shot.energy);
      particle->SetMomentumDirection({0, 0, 1});
      particle->SetWeight(shot.weight);
      auto* const vertex = new G4PrimaryVertex({shot.x, 0, -50}, 0);
      vertex->SetPrimary(particle);
      event->AddPrimaryVertex(vertex);
    }
  }
};

struct EventAction : G4UserEventAction {
  void EndOfEventAction(G4Event const* event) override {
    G4HCofThisEvent* const collections = event->GetHCofThisEvent();
    for (int i = 0; i < static_cast<int>(collections->GetCapacity()); ++i) {
      auto const* const map = dynamic_cast<G4THitsMap<double> const*>(collections->GetHC(i));
      if (!map) continue;
      for (auto const& [index, value] : *map->GetMap()) {
        score(map->GetSDname() + " " + map->GetName() + " " + std::to_string(index), *value);
      }
    }
    if (current->on_event_end) current->on_event_end(*event);
  }
};

struct SteppingAction : G4UserSteppingAction {
  void UserSteppingAction(G4Step const* step) override {
    if (fpSteppingManager->GetTrack() != step->GetTrack())
      score("fault: the stepping manager's track");
    current->on_step(*step);
  }
};

struct TrackingAction : G4UserTrackingAction {
  void PreUserTrackingAction(G4Track const* track) override {
    if (fpTrackingManager->GetTrack() != track) score("fault: the tracking manager's track");
    current->on_track_start(*track);
  }
  void PostUserTrackingAction(G4Track const* track) override { current->on_track_end(*track); }
};

struct StackingAction : G4UserStackingAction {
  G4ClassificationOfNewTrack ClassifyNewTrack(G4Track const* track) override {
    return current->classify(*track);
  }
  void NewStage() override {
    if (current->on_stage) current->on_stage();
  }
};

struct HitDetector : G4VSensitiveDetector {
  HitDetector() : G4VSensitiveDetector("hits") {}
  G4bool ProcessHits(G4Step* step, G4TouchableHistory*) override {
    current->on_hit(*step);
    return true;
  }
};

G4VSensitiveDetector* make_scorers(std::string const& name, bool all) {
  auto* const detector = new G4MultiFunctionalDetector(all ? name : name + "-sums");
  G4SDManager::GetSDMpointer()->AddNewDetector(detector);
  auto* const charged_length = new G4PSTrackLength("charged TrackLength");
  charged_length->SetFilter(new G4SDChargedFilter("charged"));
  std::vector<G4VPrimitiveScorer*> scorers{new G4PSEnergyDeposit("EnergyDeposit"),
                                           new G4PSDoseDeposit("DoseDeposit"), charged_length};
  if (all && name == "slab") {
    scorers.insert(
        scorers.end(),
        {new G4PSCellCharge("CellCharge"), new G4PSCellFlux("CellFlux"),
         new G4PSFlatSurfaceCurrent("FlatSurfaceCurrent", fCurrent_InOut),
         new G4PSFlatSurfaceFlux("FlatSurfaceFlux", fFlux_InOut),
         new G4PSMinKinEAtGeneration("MinKinEAtGeneration"), new G4PSNofCollision("NofCollision"),
         new G4PSNofSecondary("NofSecondary"), new G4PSNofStep("NofStep"),
         new G4PSPassageCellCurrent("PassageCellCurrent"),
         new G4PSPassageCellFlux("PassageCellFlux"),
         new G4PSPassageTrackLength("PassageTrackLength"), new G4PSPopulation("Population"),
         new G4PSTermination("Termination"), new G4PSTrackCounter("TrackCounter", fCurrent_InOut),
         new G4PSTrackLength("TrackLength"), new G4PSVolumeFlux("VolumeFlux", 1)});
  } else if (all && name == "ball") {
    scorers.push_back(new G4PSSphereSurfaceCurrent("SphereSurfaceCurrent", fCurrent_InOut));
    scorers.push_back(new G4PSSphereSurfaceFlux("SphereSurfaceFlux", fFlux_InOut));
  } else if (all) {
    scorers.push_back(new G4PSCylinderSurfaceCurrent("CylinderSurfaceCurrent", fCurrent_InOut));
    scorers.push_back(new G4PSCylinderSurfaceFlux("CylinderSurfaceFlux", fFlux_InOut));
  }
  for (G4VPrimitiveScorer* const scorer : scorers) detector->RegisterPrimitive(scorer);
  return detector;
}

void apply(std::string const& text) {
  if (G4UImanager::GetUIpointer()->ApplyCommand(text) != 0)
    throw std::runtime_error(text + " failed");
}

class Application {
 public:
  Application() {
    G4ScoringManager::GetScoringManager();
    manager_->SetUserInitialization(new Geometry);
    auto* const physics = new G4VModularPhysicsList;
    physics->SetVerboseLevel(0);
    physics->RegisterPhysics(new G4EmStandardPhysics(0));
    physics->RegisterPhysics(new G4EmExtraPhysics(0));
    physics->RegisterPhysics(new G4DecayPhysics(0));
    physics->RegisterPhysics(new G4StepLimiterPhysics);
    physics->RegisterPhysics(new geant4::OffloadPhysics);
    manager_->SetUserInitialization(physics);
    manager_->SetUserAction(new Gun);
    manager_->SetUserAction(new EventAction);
    apply("/process/had/verbose 0");
    manager_->Initialize();
    for (G4ProcessManager* const processes : process_managers()) {
      processes->AddDiscreteProcess(absorber_);
    }
    auto* const pairs = new G4ePairProduction;
    pairs->SetCrossSectionBiasingFactor(250, false);  // or it would be too rare to test
    process_managers()[0]->AddDiscreteProcess(pairs);

    for (char const* const name : {"slab", "ball", "pipe"}) {
      for (bool const all : {false, true}) scorers_[{name, all}] = make_scorers(name, all);
    }
    G4SDManager::GetSDMpointer()->AddNewDetector(hits_);
    both_->AddSD(hits_);
    both_->AddSD(scorers_.at({"slab", true}));
    for (char const* const text :
         {"create/boxMesh mesh", "mesh/boxSize 10 100 10 mm", "mesh/nBin 5 1 8",
          "quantity/energyDeposit deposit", "quantity/flatSurfaceCurrent current 0",
          "quantity/nOfSecondary secondaries", "close"}) {
      apply(std::string("/score/") + text);
    }
    manager_->BeamOn(0);
    after_tests = [] { delete G4RunManager::GetRunManager(); };
  }

  void run() {
    for (char const* const name : {"slab", "ball", "pipe"}) {
      bool const all = current->scorers == Study::Scorers::all;
      logical_volume(name).SetSensitiveDetector(
          current->scorers == Study::Scorers::none ? nullptr : scorers_.at({name, all}));
    }
    if (current->on_hit) {
      logical_volume("slab").SetSensitiveDetector(current->scorers == Study::Scorers::all ? both_
                                                                                          : hits_);
    }
    logical_volume("lead").SetSensitiveDetector(current->on_hit ? hits_ : nullptr);
    for (G4ProcessManager* const processes : process_managers()) {
      processes->SetProcessActivation(absorber_, current->absorption_length > 0);
      processes->SetProcessActivation(processes->GetProcess("mesh"), current->has_mesh);
    }

    SteppingAction stepping;
    TrackingAction tracking;
    StackingAction stacking;
    set_actions(current->on_step ? &stepping : nullptr,
                current->on_track_start ? &tracking : nullptr,
                current->classify ? &stacking : nullptr);
    apply(current->has_trajectories ? "/tracking/storeTrajectory 1"
                                    : "/tracking/storeTrajectory 0");
    G4Random::setTheSeed(1);
    manager_->BeamOn(current->events);
    set_actions(nullptr, nullptr, nullptr);
  }

 private:
  static std::vector<G4ProcessManager*> process_managers() {
    std::vector<G4ProcessManager*> all;
    for (char const* const name : {"e-", "e+", "gamma", "mu-", "mu+"}) {
      all.push_back(G4ParticleTable::GetParticleTable()->FindParticle(name)->GetProcessManager());
    }
    return all;
  }

  static void set_actions(SteppingAction* stepping, TrackingAction* tracking,
                          StackingAction* stacking) {
    G4EventManager& events = *G4EventManager::GetEventManager();
    events.SetUserAction(stepping);
    events.SetUserAction(tracking);
    events.SetUserAction(stacking);
  }

  G4RunManager* manager_ = new G4RunManager;
  Absorber* absorber_ = new Absorber;
  std::map<std::pair<std::string, bool>, G4VSensitiveDetector*> scorers_;
  G4VSensitiveDetector* hits_ = new HitDetector;
  G4MultiSensitiveDetector* both_ = new G4MultiSensitiveDetector("both");
};

Application& application() {
  static Application only;
  return only;
}

}  // namespace

void score(std::string const& name, double value) { scores.back()[name] += value; }

void command(std::string const& text) {
  application();
  apply(text);
}

G4LogicalVolume& volume(std::string const& name) {
  application();
  return logical_volume(name);
}

std::vector<Scores> run(Study const& study, std::vector<std::string> const& settings) {
  std::vector<std::string> all{"mode offload", "hits steps",    "regions all",     "physics auto",
                               "muons auto",   "time_cut none", "energy_cut none", "roulette none"};
  all.insert(all.end(), settings.begin(), settings.end());
  for (std::string const& setting : all) command("/fluence/" + setting);
  current = &study;
  application().run();
  return std::exchange(scores, {});
}

}  // namespace fluence::test
