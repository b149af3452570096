#include <G4Box.hh>
#include <G4EmStandardPhysics.hh>
#include <G4Event.hh>
#include <G4LogicalBorderSurface.hh>
#include <G4LogicalSkinSurface.hh>
#include <G4NistManager.hh>
#include <G4OpBoundaryProcess.hh>
#include <G4OpticalParameters.hh>
#include <G4OpticalPhysics.hh>
#include <G4PVPlacement.hh>
#include <G4PVReplica.hh>
#include <G4ProcessTable.hh>
#include <G4RunManager.hh>
#include <G4SDChargedFilter.hh>
#include <G4SDManager.hh>
#include <G4Scintillation.hh>
#include <G4UImanager.hh>
#include <G4UserSteppingAction.hh>
#include <G4VModularPhysicsList.hh>
#include <G4VUserDetectorConstruction.hh>
#include <G4VUserPrimaryGeneratorAction.hh>
#include <functional>
#include <map>
#include <numeric>

#include "geant4/offload.hpp"
#include "support/catch.hpp"
#include "support/main.hpp"

// Lengths are in mm, energies in MeV and times in ns.
namespace fluence::test {
namespace {

using CLHEP::eV;

struct Gun : G4VUserPrimaryGeneratorAction {
  std::string particle;
  double energy = 0;
  int count = 1;
  double weight = 1;

  void GeneratePrimaries(G4Event* event) override {
    for (int i = 0; i < count; ++i) {
      auto* const primary =
          new G4PrimaryParticle(G4ParticleTable::GetParticleTable()->FindParticle(particle));
      primary->SetKineticEnergy(energy);
      primary->SetMomentumDirection({1, 0, 0});
      primary->SetWeight(weight);
      auto* const vertex = new G4PrimaryVertex({10, 0, 0}, 100);
      vertex->SetPrimary(primary);
      event->AddPrimaryVertex(vertex);
    }
  }
};

struct Detector : G4VSensitiveDetector {
  using G4VSensitiveDetector::G4VSensitiveDetector;
  std::function<void(G4Step&)> on_hit;

  G4bool ProcessHits(G4Step* step, G4TouchableHistory*) override {
    if (on_hit) on_hit(*step);
    return true;
  }
};

struct StepCounter : G4UserSteppingAction {
  std::map<std::string, int> steps;

  void UserSteppingAction(G4Step const* step) override {
    ++steps[step->GetTrack()->GetDefinition()->GetParticleName()];
  }
};

G4MaterialPropertiesTable* level_properties(std::map<char const*, double> const& values) {
  auto* const table = new G4MaterialPropertiesTable;
  for (auto const& [name, value] : values)
    table->AddProperty(name, {2 * eV, 4 * eV}, {value, value});
  return table;
}

/// A cube of scintillator in four slices, with grey walls. On top are four sensors, also replicas.
struct Cube : G4VUserDetectorConstruction {
  G4Material* plastic = G4NistManager::Instance()->FindOrBuildMaterial("G4_POLYSTYRENE");
  G4OpticalSurface* paint = new G4OpticalSurface("paint", unified, groundfrontpainted);
  G4OpticalSurface* cathode = new G4OpticalSurface("cathode", unified, polished, dielectric_metal);
  G4LogicalVolume* slice = box("slice", plastic, 10, 40);
  Detector* sensors = new Detector("sensors");

  static G4LogicalVolume* box(char const* name, G4Material* material, double x, double z) {
    return new G4LogicalVolume(new G4Box(name, x, std::max(x, 40.0), z), material, name);
  }

  G4VPhysicalVolume* Construct() override {
    G4MaterialPropertiesTable* const table =
        level_properties({{"RINDEX", 1.5}, {"ABSLENGTH", 400}, {"SCINTILLATIONCOMPONENT1", 1}});
    table->AddConstProperty("SCINTILLATIONYIELD", 1000);
    table->AddConstProperty("RESOLUTIONSCALE", 1);
    table->AddConstProperty("SCINTILLATIONTIMECONSTANT1", 2);
    table->AddConstProperty("THE_APPLICATIONS_OWN", 1, true);
    plastic->SetMaterialPropertiesTable(table);
    plastic->GetIonisation()->SetBirksConstant(0.1);
    paint->SetMaterialPropertiesTable(level_properties({{"REFLECTIVITY", 0.5}}));
    cathode->SetMaterialPropertiesTable(
        level_properties({{"REFLECTIVITY", 0}, {"EFFICIENCY", 0.9}}));

    G4Material* const vacuum = G4NistManager::Instance()->FindOrBuildMaterial("G4_Galactic");
    G4LogicalVolume* const world = box("world", vacuum, 100, 100);
    G4LogicalVolume* const cube = box("cube", plastic, 40, 40);
    G4LogicalVolume* const row = box("row", vacuum, 40, 1);
    G4LogicalVolume* const sensor = box("sensor", vacuum, 10, 1);
    auto* const top = new G4PVPlacement(nullptr, {}, world, "world", nullptr, false, 0);
    new G4PVPlacement(nullptr, {}, cube, "cube", world, false, 0);
    new G4PVPlacement(nullptr, {0, 0, 41}, row, "row", world, false, 0);
    new G4PVReplica("sensor", sensor, row, kXAxis, 4, 20);
    new G4LogicalBorderSurface("walls", new G4PVReplica("slice", slice, cube, kXAxis, 4, 20), top,
                               paint);
    new G4LogicalSkinSurface("cathodes", sensor, cathode);
    G4SDManager::GetSDMpointer()->AddNewDetector(sensors);
    sensor->SetSensitiveDetector(sensors);
    return top;
  }
};

void command(std::string const& text) {
  REQUIRE(G4UImanager::GetUIpointer()->ApplyCommand(text) == 0);
}

template <class Process>
Process& process_named(char const* name, char const* particle) {
  return dynamic_cast<Process&>(*G4ProcessTable::GetProcessTable()->FindProcess(name, particle));
}

void let_photons_scintillate(bool active) {
  G4ProcessTable::GetProcessTable()->SetProcessActivation("Scintillation", "opticalphoton", active);
}

struct Application {
  G4RunManager* manager = new G4RunManager;
  Cube* cube = new Cube;
  Gun* gun = nullptr;

  Application() {
    manager->SetUserInitialization(cube);
    auto* const physics = new G4VModularPhysicsList;
    physics->SetVerboseLevel(0);
    physics->RegisterPhysics(new G4EmStandardPhysics(0));
    physics->RegisterPhysics(new G4OpticalPhysics(0));
    physics->RegisterPhysics(new geant4::OffloadPhysics);
    G4OpticalParameters::Instance()->SetBoundaryInvokeSD(true);
    manager->SetUserInitialization(physics);
    manager->SetUserAction(gun = new Gun);
    manager->Initialize();
    let_photons_scintillate(false);
    after_tests = [] { delete G4RunManager::GetRunManager(); };
  }
};

Application& application() {
  static Application only;
  return only;
}

/// What the sensors saw in a run.
struct Light {
  /// By event: the hits in all, by sensor and by creator, and the sum of their delays.
  std::map<std::string, std::vector<double>> sums;
  double hits = 0;
  double weight = 0;
  double checksum = 0;   ///< which depends on the order
  int unsound_hits = 0;  ///< that lack something of what G4OpBoundaryProcess gives
  int steps_in_sensors = 0;
  std::uint64_t made = 0;  ///< by Fluence, in the last event
};

bool is_sound(G4Step const& step, G4OpBoundaryProcess const& boundary) {
  G4Track const& track = *step.GetTrack();
  G4StepPoint const& post = *step.GetPostStepPoint();
  G4ThreeVector const local =
      post.GetTouchable()->GetHistory()->GetTopTransform().TransformPoint(post.GetPosition());
  return boundary.GetStatus() == Detection && post.GetStepStatus() == fGeomBoundary &&
         step.GetTotalEnergyDeposit() == track.GetKineticEnergy() &&
         step.GetPreStepPoint()->GetPhysicalVolume()->GetName() == "slice" &&
         post.GetPhysicalVolume()->GetCopyNo() == post.GetTouchable()->GetCopyNumber() &&
         std::fabs(local.z() + 1) < 1e-6 && std::fabs(local.x()) < 10.001 &&
         track.GetMomentumDirection().z() > 0 && track.GetTrackID() > track.GetParentID() &&
         track.GetParentID() > 0 && track.GetTrackStatus() == fAlive &&
         std::fabs(track.GetPolarization().dot(track.GetMomentumDirection())) < 1e-4;
}

/// A run, always from the same seed, with the default settings but for one such as "mode off".
Light shoot(char const* particle, double energy, int count,
            std::string const& setting = "mode offload", int events = 1) {
  Application const& app = application();
  for (char const* usual : {"mode offload", "hits steps", "light auto"}) {
    command(std::string("/fluence/") + usual);
  }
  command("/fluence/" + setting);
  app.gun->particle = particle;
  app.gun->energy = energy;
  app.gun->count = count;

  Light light;
  auto const add = [&](std::string const& name, double value) {
    std::vector<double>& sums = light.sums.try_emplace(name, events).first->second;
    sums[app.manager->GetCurrentEvent()->GetEventID()] += value;
  };
  auto const& boundary = process_named<G4OpBoundaryProcess>("OpBoundary", "opticalphoton");
  app.cube->sensors->on_hit = [&](G4Step const& step) {
    G4Track const& track = *step.GetTrack();
    if (track.GetDefinition() != G4OpticalPhoton::Definition()) return;
    if (step.GetPreStepPoint()->GetSensitiveDetector() == app.cube->sensors) {
      ++light.steps_in_sensors;
      return;
    }
    G4StepPoint const& post = *step.GetPostStepPoint();
    light.weight += track.GetWeight();
    light.checksum += ++light.hits * post.GetGlobalTime();
    if (events == 1) return;
    add("all", 1);
    add("delay", post.GetGlobalTime() - 100);
    add(std::to_string(post.GetTouchable()->GetCopyNumber()), 1);
    add(track.GetCreatorProcess()->GetProcessName(), 1);
    light.unsound_hits += !is_sound(step, boundary);
  };
  G4Random::setTheSeed(1);
  app.manager->BeamOn(events);
  light.made = geant4::event_balance().optical_photons;
  return light;
}

/// Within four standard errors, from the spread of Geant4's events.
void check_agreement(Light const& found, Light const& expected) {
  auto const mean_of = [](std::vector<double> const& values) {
    return std::accumulate(values.begin(), values.end(), 0.0) / values.size();
  };
  CHECK(found.sums.size() == expected.sums.size());
  for (auto const& [name, values] : expected.sums) {
    INFO(name);
    double const mean = mean_of(values);
    double squares = 0;
    for (double const value : values) squares += (value - mean) * (value - mean);
    double const limit = 4 * std::sqrt(2 * squares) / values.size();
    CHECK(limit < (name == "all" ? 0.06 : 0.4) * mean);
    CHECK_THAT(mean_of(found.sums.at(name)), WithinAbs(mean, limit));
  }
  CHECK(expected.unsound_hits == 0);
  CHECK(found.unsound_hits == 0);
}

/// That Geant4 makes the light, and that the report says why.
void check_kept(char const* reason) {
  Light const light = shoot("e-", 0.3, 1);
  CHECK(light.made == 0);
  CHECK(light.hits > 0);
  CHECK_THAT(geant4::differences(), mentions("Geant4 keeps the light"));
  CHECK_THAT(geant4::differences(), mentions(reason));
}

}  // namespace

TEST_CASE("Sensors get the same light as in Geant4, from offloaded tracks and from Geant4's") {
  // Birks' law takes most of the light of an alpha.
  for (auto const& [particle, energy, count] : {std::tuple{"e-", 1.5, 1}, {"alpha", 5.0, 4}}) {
    INFO(particle);
    Light const expected = shoot(particle, energy, count, "mode off", 100);
    Light const found = shoot(particle, energy, count, "hits steps", 100);
    CHECK(geant4::differences().empty());
    CHECK(expected.made == 0);
    CHECK(expected.steps_in_sensors == 0);
    CHECK(found.made > 0);
    CHECK(geant4::event_balance().returned == 0);
    check_agreement(found, expected);

    Light const summed = shoot(particle, energy, count, "hits sums", 100);
    CHECK_THAT(geant4::differences(),
               mentions("optical photons, since hits are sums: cube, slice"));
    CHECK(summed.made > 0);
    check_agreement(summed, expected);
  }
}

TEST_CASE("Absorbed photons scintillate if they do in Geant4") {
  G4Material& plastic = *application().cube->plastic;
  plastic.GetMaterialPropertiesTable()->AddConstProperty("SCINTILLATIONYIELD", 2e5);
  let_photons_scintillate(true);
  Light const expected = shoot("e-", 0.005, 1, "mode off", 120);
  Light const found = shoot("e-", 0.005, 1, "hits steps", 120);
  let_photons_scintillate(false);
  plastic.GetMaterialPropertiesTable()->AddConstProperty("SCINTILLATIONYIELD", 1000);
  CHECK(found.made > 0);
  check_agreement(found, expected);
  if (expected.steps_in_sensors > 0) CHECK_THAT(geant4::differences(), mentions("on its surface"));
}

TEST_CASE("Hits carry their parent's weight") {
  application().gun->weight = 0.25;
  Light const light = shoot("e-", 1, 1);
  application().gun->weight = 1;
  CHECK(light.made > 0);
  CHECK(light.weight == 0.25 * light.hits);
}

TEST_CASE("Bright or long events get all their hits, in an order that no other event changes") {
  G4MaterialPropertiesTable& table = *application().cube->plastic->GetMaterialPropertiesTable();
  Light const usual = shoot("e-", 0.1, 1000);
  table.AddConstProperty("SCINTILLATIONYIELD", 10);
  Light const dim = shoot("e-", 0.1, 100'000);  // with more steps than the device takes at once
  table.AddConstProperty("SCINTILLATIONYIELD", 8e6);
  Light const bright = shoot("e-", 0.1, 1);  // with more hits than a CPU's thread holds
  Light const again = shoot("e-", 0.1, 1);
  table.AddConstProperty("SCINTILLATIONYIELD", 1000);
  CHECK_THAT(dim.hits, WithinRel(usual.hits, 0.04));
  CHECK_THAT(bright.hits, WithinRel(8 * usual.hits, 0.04));
  CHECK(bright.hits > 1 << 17);
  CHECK(again.checksum == bright.checksum);
}

TEST_CASE("A track that the application kills makes no more light") {
  Detector killer("killer");
  G4SDChargedFilter charged("charged");
  killer.SetFilter(&charged);
  double deposit = 0;
  killer.on_hit = [&](G4Step& step) {
    deposit += step.GetTotalEnergyDeposit();
    step.GetTrack()->SetTrackStatus(fStopAndKill);
  };
  application().cube->slice->SetSensitiveDetector(&killer);
  Light const light = shoot("e-", 10, 100);
  application().cube->slice->SetSensitiveDetector(nullptr);
  CHECK(deposit < 200);
  // Birks' law takes a little, and Cherenkov light adds a quarter.
  CHECK(light.made > 1000 * deposit);
  CHECK(light.made < 1400 * deposit);
}

TEST_CASE("Light stays with Geant4 where the application could see a difference") {
  Application const& app = application();
  SECTION("a stepping action, unless the user insists") {
    StepCounter counter;
    app.manager->SetUserAction(&counter);
    check_kept("the stepping action");
    CHECK(counter.steps["opticalphoton"] > 0);
    counter.steps.clear();
    CHECK(shoot("e-", 0.3, 1, "light device").made > 0);
    CHECK_THAT(geant4::differences(), mentions("in flight miss: the stepping action"));
    CHECK(counter.steps["e-"] > 0);
    CHECK(counter.steps["opticalphoton"] == 0);
    app.manager->SetUserAction(static_cast<G4UserSteppingAction*>(nullptr));
  }
  SECTION("a detector that photons pass through") {
    Detector inner("inner");
    app.cube->slice->SetSensitiveDetector(&inner);
    check_kept("the detector inner in slice");
    app.cube->slice->SetSensitiveDetector(nullptr);
  }
  SECTION("a surface that Fluence lacks") {
    app.cube->paint->SetModel(dichroic);
    check_kept("the model 'dichroic' of surface 'paint' is not implemented");
    app.cube->paint->SetModel(unified);
  }
  SECTION("yields by particle type") {
    auto& scintillation = process_named<G4Scintillation>("Scintillation", "e-");
    G4EmSaturation* const birks = scintillation.GetSaturation();
    app.cube->plastic->GetMaterialPropertiesTable()->AddProperty("ELECTRONSCINTILLATIONYIELD",
                                                                 {0, 10}, {0, 1e4});
    scintillation.SetScintillationByParticleType(true);
    check_kept("scintillation by particle type");
    scintillation.SetScintillationByParticleType(false);
    scintillation.AddSaturation(birks);
  }
  CHECK(shoot("e-", 0.3, 1, "light geant4").made == 0);
  CHECK(shoot("e-", 0.3, 1).made > 0);
  CHECK(shoot("e-", 0.3, 1, "mode speed-of-light").hits == 0);
}

}  // namespace fluence::test
