/// Runs a pencil beam through a GDML detector with Geant4, for a given CPU time.
///
///   slabs PHYSICS GDML OUTPUT SEED SECONDS < JOB
///
/// PHYSICS is option4, standard, or muons, which is standard with decays. JOB has Geant4 commands,
/// which start with a slash, a line for each score, and "isotropic" if the beam is. OUTPUT gets the
/// version, the number of events, and a line for each score. validation.dosimetry.run_geant4 writes
/// the one and reads the other.
#include <G4DecayPhysics.hh>
#include <G4EmParameters.hh>
#include <G4EmStandardPhysics.hh>
#include <G4EmStandardPhysics_option4.hh>
#include <G4GDMLParser.hh>
#include <G4GlobalMagFieldMessenger.hh>
#include <G4ParticleGun.hh>
#include <G4ProductionCutsTable.hh>
#include <G4RandomDirection.hh>
#include <G4RegionStore.hh>
#include <G4RunManager.hh>
#include <G4UImanager.hh>
#include <G4UserEventAction.hh>
#include <G4UserSteppingAction.hh>
#include <G4VModularPhysicsList.hh>
#include <G4VUserDetectorConstruction.hh>
#include <G4VUserPrimaryGeneratorAction.hh>
#include <G4Version.hh>
#include <Randomize.hh>
#include <ctime>
#include <fstream>
#include <iostream>
#include <limits>
#include <memory>

#include "scores.hpp"

namespace {

struct Run {
  std::vector<Score> scores;
  G4ThreeVector beam;
  bool is_isotropic = false;
  double seconds = 0;
  long events = 0;
};

class Detector : public G4VUserDetectorConstruction {
 public:
  explicit Detector(std::string const& path) {
    parser_.Read(path, false);
    // The job's cuts hold everywhere, as physics.range_cut does, whatever regions the file has.
    auto* const cuts = G4ProductionCutsTable::GetProductionCutsTable()->GetDefaultProductionCuts();
    for (G4Region* region : *G4RegionStore::GetInstance()) region->SetProductionCuts(cuts);
  }
  G4VPhysicalVolume* Construct() override { return parser_.GetWorldVolume(); }
  void ConstructSDandField() override { field_ = std::make_unique<G4GlobalMagFieldMessenger>(); }

 private:
  G4GDMLParser parser_;
  std::unique_ptr<G4GlobalMagFieldMessenger> field_;
};

class Physics : public G4VModularPhysicsList {
 public:
  explicit Physics(std::string const& name) {
    if (name == "standard" || name == "muons") {
      RegisterPhysics(new G4EmStandardPhysics(0));
      if (name == "muons") RegisterPhysics(new G4DecayPhysics(0));
      return;
    }
    if (name != "option4") throw std::invalid_argument(name + " is not option4, standard or muons");
    RegisterPhysics(new G4EmStandardPhysics_option4(0));
    auto& parameters = *G4EmParameters::Instance();
    parameters.SetFluo(true);
    parameters.SetAuger(true);
    parameters.SetDeexcitationIgnoreCut(true);
  }
};

class Beam : public G4VUserPrimaryGeneratorAction {
 public:
  explicit Beam(Run& run) : run_(run) {}
  void GeneratePrimaries(G4Event* event) override {
    if (run_.is_isotropic) gun_.SetParticleMomentumDirection(G4RandomDirection());
    run_.beam = gun_.GetParticleMomentumDirection();
    gun_.GeneratePrimaryVertex(event);
  }

 private:
  Run& run_;
  G4ParticleGun gun_;
};

class Steps : public G4UserSteppingAction {
 public:
  explicit Steps(Run& run) : run_(run) {}
  void UserSteppingAction(G4Step const* step) override {
    for (auto& score : run_.scores) score.add(*step, run_.beam);
  }

 private:
  Run& run_;
};

/// Ends the run when its time is up. The time to build the tables does not count.
class Events : public G4UserEventAction {
 public:
  explicit Events(Run& run) : run_(run) {}
  void EndOfEventAction(G4Event const*) override {
    for (auto& score : run_.scores) score.end_event();
    if (++run_.events == 1) start_ = std::clock();
    if (run_.events % 20 == 0 && std::clock() - start_ > run_.seconds * CLOCKS_PER_SEC) {
      G4RunManager::GetRunManager()->AbortRun(true);
    }
  }

 private:
  Run& run_;
  std::clock_t start_ = 0;
};

void simulate(std::string const& physics, std::string const& gdml, std::string const& output,
              long seed, double seconds) {
  Run run;
  run.seconds = seconds;
  G4Random::setTheSeed(seed);
  G4RunManager manager;
  manager.SetUserInitialization(new Detector(gdml));
  manager.SetUserInitialization(new Physics(physics));
  manager.SetUserAction(new Beam(run));
  manager.SetUserAction(new Steps(run));
  manager.SetUserAction(new Events(run));
  for (std::string line; std::getline(std::cin, line);) {
    if (line == "isotropic") {
      run.is_isotropic = true;
    } else if (line[0] != '/') {
      run.scores.push_back(Score::parse(line));
    } else if (G4UImanager::GetUIpointer()->ApplyCommand(line) != 0) {
      throw std::invalid_argument("Geant4 refused " + line);
    }
  }
  manager.BeamOn(std::numeric_limits<int>::max());

  std::ofstream out(output);
  out.precision(9);
  out << G4VERSION_NUMBER << ' ' << run.events << '\n';
  for (auto const& score : run.scores) score.histogram().write(out, run.events);
  if (!out.flush()) throw std::runtime_error("cannot write " + output);
}

}  // namespace

int main(int argc, char** argv) try {
  if (argc != 6) throw std::invalid_argument("usage: slabs PHYSICS GDML OUTPUT SEED SECONDS < JOB");
  simulate(argv[1], argv[2], argv[3], std::stol(argv[4]), std::stod(argv[5]));
  return 0;
} catch (std::exception const& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
