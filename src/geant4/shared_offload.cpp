#include "geant4/shared_offload.hpp"

#include <fmt/format.h>

#include <G4RunManager.hh>
#include <G4RunManagerFactory.hh>
#include <G4UIcmdWithAString.hh>
#include <G4UIcommandStatus.hh>
#include <G4UIdirectory.hh>
#include <G4UImessenger.hh>

#include "geant4/offload.hpp"

namespace fluence::geant4 {
namespace {

/// The /fluence/ commands, one for each setting. The threads share the settings, so commands are
/// not broadcast to the workers.
class Messenger : public G4UImessenger {
 public:
  explicit Messenger(SharedOffload& shared) : shared_(shared) {
    directory_.SetGuidance("Offload of electrons, positrons and photons to Fluence");
    for (Setting const& setting : all_settings()) {
      std::string const path = fmt::format("/fluence/{}", setting.name);
      auto& command = *all_.emplace_back(std::make_unique<G4UIcmdWithAString>(path.c_str(), this));
      command.SetGuidance(setting.guidance);
      command.SetParameterName(setting.name, false);
      command.AvailableForStates(G4State_PreInit, G4State_Idle);
      command.SetToBeBroadcasted(false);
    }
  }

  void SetNewValue(G4UIcommand* command, G4String value) override {
    try {
      shared_.set(command->GetCommandName(), value);
    } catch (std::invalid_argument const& error) {
      G4ExceptionDescription cause;
      cause << error.what();
      G4cerr << error.what() << G4endl;
      command->CommandFailed(fParameterOutOfCandidates, cause);
    }
  }

  G4String GetCurrentValue(G4UIcommand* command) override {
    return shared_.get(command->GetCommandName());
  }

 private:
  SharedOffload& shared_;
  G4UIdirectory directory_{"/fluence/", false};
  std::vector<std::unique_ptr<G4UIcmdWithAString>> all_;
};

/// What `differences()` and `device_name()` return, on any thread.
struct LastRun {
  std::mutex mutex;
  std::string differences;
  std::string device;
};

LastRun& last_run() {
  static LastRun only;
  return only;
}

/// Issues the differences as one warning, unless the last run had the same.
void warn_of(Differences const& differences) {
  std::lock_guard const lock(last_run().mutex);
  std::string const text = differences.text();
  if (std::exchange(last_run().differences, text) == text || text.empty()) return;
  G4Exception("Fluence", "Differences", JustWarning, text.c_str());
}

transport::offload::Settings settings_for(ImportedDetector const& imported,
                                          Options const& options) {
  transport::offload::Settings settings;
  settings.events = std::max(G4RunManagerFactory::GetMasterRunManager()->GetNumberOfThreads(), 1);
  settings.empty_steps = options.hits == Hits::steps;
  settings.tuning = options.tuning;
  auto& sensitive = options.hits == Hits::sums ? settings.cell_volumes : settings.step_volumes;
  for (std::uint32_t i = 0; i < imported.volumes.size(); ++i) {
    if (imported.volumes[i].sensitive) sensitive.push_back(i);
    if (!imported.volumes[i].offloaded) settings.return_volumes.push_back(i);
  }
  return settings;
}

void print_statistics(transport::offload::Statistics const& s) {
  G4cout << fmt::format(
                "Fluence, since it built its tables: {} tracks taken and {} in all, {} steps in {} "
                "batches, {} records returned; busy for {:.3f} s; {} waits of {:.3f} s in all",
                s.submitted, s.tracks, s.steps, s.batches, s.records, s.busy_seconds, s.waits,
                s.waiting_seconds)
         << G4endl;
}

}  // namespace

SharedOffload::SharedOffload() : messenger_(std::make_unique<Messenger>(*this)) {}

SharedOffload::~SharedOffload() = default;

void SharedOffload::set(std::string const& name, std::string const& value) {
  std::lock_guard const lock(mutex_);
  settings_.set(name, value);
}

std::string SharedOffload::get(std::string const& name) const {
  std::lock_guard const lock(mutex_);
  return settings_.get(name);
}

std::shared_ptr<RunPlan const> SharedOffload::plan() {
  std::lock_guard const lock(mutex_);
  if (plan_) return plan_;
  // If `make_plan` throws and an exception handler lets the run go on, Geant4 tracks everything.
  plan_ = std::make_shared<RunPlan>();
  plan_ = std::make_shared<RunPlan>(make_plan());
  return plan_;
}

void SharedOffload::end_run() {
  std::lock_guard const lock(mutex_);
  if (plan_ && plan_->offload && settings_.options().verbose) {
    print_statistics(plan_->offload->service.statistics());
  }
  plan_.reset();
}

RunPlan SharedOffload::make_plan() {
  Options const options = settings_.options();
  Differences differences;
  for (std::string const& variable : settings_.overruling()) {
    differences.add("The environment overrules the application's settings", variable);
  }
  ImportedDetector imported;
  if (options.mode != Mode::off) {
    imported = import_detector(options, differences);
    check_user_actions(options, differences);
    if (imported.volumes.empty())
      differences.add("Nothing is offloaded", "Geant4 keeps every volume");
  }
  if (options.mode == Mode::speed_of_light) {
    differences.add("The mode is speed-of-light",
                    "tracks are killed, so only the timing has meaning");
  }
  warn_of(differences);

  RunPlan plan{options.hits, imported.world, imported.volumes, {}, true, {}};
  for (Geant4Volume const& g4 : plan.volumes) {
    if (g4.offloaded) plan.offloaded.insert(g4.logical);
  }
  for (Geant4Volume const& g4 : plan.volumes) {
    if (g4.offloaded) continue;
    plan.offloaded.erase(g4.logical);
    plan.everywhere = false;
  }
  if (options.mode == Mode::offload && !plan.offloaded.empty()) {
    plan.offload = service_for(imported, options);
  }
  return plan;
}

std::shared_ptr<DeviceService> SharedOffload::service_for(ImportedDetector& imported,
                                                          Options const& options) {
  transport::offload::Settings const settings = settings_for(imported, options);
  imported.hash.add(settings.events, options.hits, settings_.get("tuning"));
  if (offload_ && imported.hash == hash_) return offload_;

  offload_.reset();
  if (!device_) {
    device_ = std::make_shared<exec::Device>(0);
    std::lock_guard const lock(last_run().mutex);
    last_run().device = exec::device_name();
  }
  offload_ = std::make_shared<DeviceService>(device_, std::move(imported.problem), settings);
  hash_ = imported.hash;
  G4cout << fmt::format("Fluence transports e-, e+ and gamma in {} volumes, on {} ({})",
                        std::ranges::count(imported.volumes, true, &Geant4Volume::offloaded),
                        device_name(), exec::backend_name())
         << G4endl;
  return offload_;
}

std::string differences() {
  std::lock_guard const lock(last_run().mutex);
  return last_run().differences;
}

std::string device_name() {
  std::lock_guard const lock(last_run().mutex);
  return last_run().device;
}

}  // namespace fluence::geant4
