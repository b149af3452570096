// A calorimeter simulation as an experiment would write it. To offload, it need only register the
// OffloadPhysics; the other uses of fluence::geant4 choose its settings and report on it.

#include <FTFP_BERT.hh>
#include <G4Electron.hh>
#include <G4EmParameters.hh>
#include <G4HadronicParameters.hh>
#include <G4LogicalVolume.hh>
#include <G4MTRunManager.hh>
#include <G4OpticalParameters.hh>
#include <G4OpticalPhysics.hh>
#include <G4RunManagerFactory.hh>
#include <G4StateManager.hh>
#include <G4SystemOfUnits.hh>
#include <G4UImanager.hh>
#include <G4VExceptionHandler.hh>
#include <G4Version.hh>
#include <algorithm>
#include <chrono>
#include <iostream>

#include "actions.hpp"
#include "geant4/offload.hpp"
#include "output.hpp"
#include "physics.hpp"

namespace {

constexpr int bad_input = 2;

/// Geant4 would abort at a fault in a GDML file. While this exists, the program ends plainly.
class GdmlFaults : public G4VExceptionHandler {
 public:
  GdmlFaults(std::string file, G4VExceptionHandler* usual)
      : file_(std::move(file)), usual_(usual) {}
  ~GdmlFaults() override { G4StateManager::GetStateManager()->SetExceptionHandler(usual_); }

  G4bool Notify(char const* /*origin*/, char const* /*code*/, G4ExceptionSeverity severity,
                char const* description) override {
    bool const fatal = severity != JustWarning;
    std::cerr << (fatal ? "error: " : "warning: ") << file_ << ": " << description << '\n';
    if (fatal) std::_Exit(bad_input);
    return false;
  }

 private:
  std::string file_;
  G4VExceptionHandler* usual_;
};

Detector* make_detector(Options const& options) {
  G4VExceptionHandler* const usual = G4StateManager::GetStateManager()->GetExceptionHandler();
  GdmlFaults const faults(options.geometry, usual);
  return new Detector(options);
}

G4VModularPhysicsList* make_physics(Options const& options, G4VPhysicsConstructor* offload) {
  G4VModularPhysicsList* list = nullptr;
  if (options.physics == "stock") {
    list = new FTFP_BERT(0);
  } else {
    list = new MatchedPhysicsList;
  }
  if (options.optical) {
    list->RegisterPhysics(new G4OpticalPhysics(0));
    G4OpticalParameters::Instance()->SetBoundaryInvokeSD(true);
    G4OpticalParameters::Instance()->SetWLSTimeProfile("exponential");
  }
  list->RegisterPhysics(offload);
  G4EmParameters::Instance()->SetVerbose(0);
  G4HadronicParameters::Instance()->SetVerboseLevel(0);
  return list;
}

std::unique_ptr<G4RunManager> make_run_manager(Options const& options) {
  G4RunManagerType const type = options.run_manager == "serial" ? G4RunManagerType::SerialOnly
                                : options.run_manager == "mt"   ? G4RunManagerType::MTOnly
                                                                : G4RunManagerType::TaskingOnly;
  std::unique_ptr<G4RunManager> manager(G4RunManagerFactory::CreateRunManager(type));
  manager->SetNumberOfThreads(options.threads);
  // Threads take one event at a time, so that they finish together.
  if (auto* threaded = dynamic_cast<G4MTRunManager*>(manager.get())) threaded->SetEventModulo(1);
  return manager;
}

void run_macro(std::string const& file) {
  G4UImanager& commands = *G4UImanager::GetUIpointer();
  commands.ExecuteMacroFile(file.c_str());
  if (commands.GetLastReturnCode() != 0) throw std::invalid_argument(file + ": a command failed");
}

void simulate(G4RunManager& manager, Job& job, std::vector<Primaries> primaries, int events) {
  job.primaries = std::move(primaries);
  job.records.assign(events, {});
  manager.BeamOn(events);
}

/// Some tables are built in the first event. A soft electron on each thread makes that set-up.
void warm_up(G4RunManager& manager, Job& job, std::vector<Primaries> const& events) {
  auto const first = std::ranges::find_if_not(events, &Primaries::empty);
  if (first == events.end()) return;
  Shot const soft{G4Electron::Definition(), 1 * MeV, first->front().direction,
                  first->front().position};
  simulate(manager, job, {{soft}}, manager.GetNumberOfThreads());
}

void print_summary(std::vector<EventRecord> const& records, RunSummary const& summary) {
  double primaries = 0;
  double response = 0;
  double photons = 0;
  double detected = 0;
  for (EventRecord const& record : records) {
    primaries += record.primaries;
    response += record.response;
    photons += record.photons;
    detected += record.detected.size();
  }
  std::cout << records.size() << " events in " << summary.event_seconds << " s, after "
            << summary.setup_seconds << " s of set-up: " << primaries / summary.event_seconds
            << " primaries/s\nMean response: " << response / MeV / records.size() << " MeV\n";
  if (detected > 0) std::cout << "Mean detected photons: " << detected / records.size() << '\n';
  if (photons > 0) std::cout << photons / summary.event_seconds << " optical photons/s\n";
}

void run(Options const& options) {
  auto lap = [last = std::chrono::steady_clock::now()]() mutable {
    auto const start = std::exchange(last, std::chrono::steady_clock::now());
    return std::chrono::duration<double>(last - start).count();
  };
  check_writable(options.output);

  Job job;
  job.seed = options.seed;
  std::unique_ptr<G4RunManager> const manager = make_run_manager(options);
  Detector* const detector = make_detector(options);
  manager->SetUserInitialization(detector);
  auto* const offload = new fluence::geant4::OffloadPhysics;
  offload->set("mode", options.mode);
  offload->set("hits", options.hits);
  // Fluence counts its own, and a stacking action would keep the light with Geant4.
  job.counts_photons = options.optical && offload->get("mode") == "off";
  manager->SetUserInitialization(make_physics(options, offload));
  manager->SetUserInitialization(new Actions(job));
  if (!options.macro.empty()) run_macro(options.macro);
  manager->Initialize();
  // From 11.4, Geant4 gives optical photons this process, so that absorbed ones make new light.
  if (options.optical && G4VERSION_NUMBER >= 1140) {
    G4UImanager::GetUIpointer()->ApplyCommand("/process/inactivate Scintillation opticalphoton");
  }

  std::vector<Primaries> primaries =
      read_primaries(options, *detector->Construct()->GetLogicalVolume()->GetSolid());
  int const events = options.events > 0 ? options.events : static_cast<int>(primaries.size());
  warm_up(*manager, job, primaries);

  RunSummary summary;
  summary.setup_seconds = lap();
  simulate(*manager, job, std::move(primaries), events);
  summary.event_seconds = lap();
  summary.attributes = {{"geant4", G4Version},
                        {"geometry", options.geometry},
                        {"physics", options.physics},
                        {"mode", offload->get("mode")},
                        {"hits", offload->get("hits")},
                        {"run_manager", options.run_manager},
                        {"threads", std::to_string(manager->GetNumberOfThreads())},
                        {"seed", std::to_string(options.seed)},
                        {"device", fluence::geant4::device_name()},
                        {"differences", fluence::geant4::differences()}};
  write_output(options.output, summary, job.records);
  print_summary(job.records, summary);
}

}  // namespace

int main(int argc, char** argv) {
  try {
    run(parse_options(argc, argv));
  } catch (std::exception const& error) {
    std::cerr << "error: " << error.what() << '\n';
    return dynamic_cast<std::invalid_argument const*>(&error) ? bad_input : 1;
  }
}
