#include "geant4/shared_offload.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <G4EmParameters.hh>
#include <G4RunManager.hh>
#include <G4RunManagerFactory.hh>
#include <G4UIcmdWithAString.hh>
#include <G4UIcommandStatus.hh>
#include <G4UIdirectory.hh>
#include <G4UImessenger.hh>

#include "exec/host_thread.hpp"
#include "geant4/light_choice.hpp"
#include "geant4/limits.hpp"
#include "geant4/muon_choice.hpp"
#include "geant4/offload.hpp"

namespace fluence::geant4 {
namespace {

/// The /fluence/ commands, one for each setting. The threads share the settings, so commands are
/// not broadcast to the workers.
class Messenger : public G4UImessenger {
 public:
  explicit Messenger(SharedOffload& shared) : shared_(shared) {
    directory_.SetGuidance("Offload of electrons, positrons, photons and muons to Fluence");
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

/// What `device_name()` returns, on any thread.
struct UsedDevice {
  std::mutex mutex;
  std::string name;
};

UsedDevice& used_device() {
  static UsedDevice only;
  return only;
}

int event_threads() {
  return std::max(G4RunManagerFactory::GetMasterRunManager()->GetNumberOfThreads(), 1);
}

transport::offload::Settings settings_for(ImportedDetector& imported, Options const& options,
                                          bool has_muons, Observers const& observers) {
  transport::offload::Settings settings;
  settings.muons = has_muons;
  settings.events = event_threads();
  settings.logs = observers.replays;
  // A stepping action sees every step, whatever the detectors get.
  settings.empty_steps = options.hits == Hits::steps || observers.every_step ||
                         std::ranges::any_of(imported.volumes, &Geant4Volume::is_watched);
  settings.weights = options.hits != Hits::sums || !options.roulettes.empty();
  settings.applies_cuts = G4EmParameters::Instance()->ApplyCuts();
  settings.tuning = options.tuning;
  for (std::uint32_t i = 0; i < imported.volumes.size(); ++i) {
    Geant4Volume const& g4 = imported.volumes[i];
    if (!g4.offloaded) {
      settings.return_volumes.push_back(i);
    } else if (!settings.logs) {
      if (g4.sensitive) settings.cell_volumes.push_back(i);
    } else if (g4.sensitive || g4.is_watched || observers.every_step) {
      settings.step_volumes.push_back(i);
    }
  }
  add_limits(imported.volumes, options, listed_processes(has_muons), settings, imported.hash);
  imported.hash.add(settings.events, settings.logs, settings.empty_steps, settings.weights,
                    settings.applies_cuts, settings.muons, observers.every_step);
  return settings;
}

void print_statistics(transport::offload::Statistics const& now,
                      transport::offload::Statistics const& earlier, std::uint64_t host_steps) {
  G4cout << fmt::format(
                "Fluence took {} tracks, of {} in all, through {} steps, and Geant4 gave these "
                "particles {} steps. "
                "{} batches, {} records; busy for {:.3f} s; {} waits of {:.3f} s in all",
                now.submitted - earlier.submitted, now.tracks - earlier.tracks,
                now.steps - earlier.steps, host_steps, now.batches - earlier.batches,
                now.records - earlier.records, now.busy_seconds - earlier.busy_seconds,
                now.waits - earlier.waits, now.waiting_seconds - earlier.waiting_seconds)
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
  if (plan_ && plan_->offload) {
    transport::offload::Statistics const now = plan_->offload->service.statistics();
    if (settings_.options().verbose) print_statistics(now, earlier_, *plan_->host_steps);
    earlier_ = now;
  }
  plan_.reset();
}

RunPlan SharedOffload::make_plan() {
  Options const options = settings_.options();
  Differences differences;
  for (std::string const& variable : settings_.overruling()) {
    differences.add("The environment overrules the application's settings", variable);
  }
  ListedProcesses const processes = listed_processes(false);
  Observers observers;
  ImportedDetector imported;
  std::unique_ptr<ImportedLight const> light;
  if (options.mode != Mode::off) {
    observers = find_observers(options, processes, differences);
    light = choose_light(options, differences);
    // The light of offloaded tracks is made from their replayed steps.
    if (light && options.hits != Hits::sums) observers.replays = true;
    imported = import_detector(options, processes, observers, light.get(), differences);
    if (imported.volumes.empty()) {
      differences.add(light ? "Only light is offloaded" : "Nothing is offloaded",
                      "Geant4 keeps every volume");
    }
  }
  if (options.mode == Mode::speed_of_light) {
    differences.add("The mode is speed-of-light",
                    "tracks are killed, so only the timing has meaning");
  }
  report_differences(differences);

  RunPlan plan{
      options.hits, observers, imported.world, imported.volumes, {}, !imported.volumes.empty(), {}};
  for (Geant4Volume const& g4 : plan.volumes) {
    if (g4.offloaded) plan.offloaded.insert(g4.logical);
  }
  for (Geant4Volume const& g4 : plan.volumes) {
    if (g4.offloaded) continue;
    plan.offloaded.erase(g4.logical);
    plan.everywhere = false;
  }
  plan.has_muons = !plan.offloaded.empty() && offloads_muons(options, processes);
  if (options.mode == Mode::offload && !plan.offloaded.empty()) {
    plan.offload =
        service_for(imported, settings_for(imported, options, plan.has_muons, observers));
  }
  if (options.mode == Mode::offload && light) plan.light_service = service_for(*light);
  plan.light = std::move(light);
  return plan;
}

std::shared_ptr<exec::Device> SharedOffload::device() {
  if (!device_) {
    device_ = std::make_shared<exec::Device>(0);
    std::lock_guard const lock(used_device().mutex);
    used_device().name = exec::device_name();
  }
  return device_;
}

std::shared_ptr<DeviceLight> SharedOffload::service_for(ImportedLight const& light) {
  if (light_ && light.geometry.hash == light_hash_) return light_;
  light_.reset();
  std::shared_ptr const shared_device = device();
  exec::adopt_device();
  light_ = std::make_shared<DeviceLight>(shared_device, light, event_threads());
  light_hash_ = light.geometry.hash;
  G4cout << fmt::format("Fluence makes and transports optical photons, on {} ({})", device_name(),
                        exec::backend_name())
         << G4endl;
  return light_;
}

std::shared_ptr<DeviceService> SharedOffload::service_for(
    ImportedDetector& imported, transport::offload::Settings const& settings) {
  imported.hash.add(settings_.get("tuning"));
  if (offload_ && imported.hash == hash_) return offload_;

  offload_.reset();
  offload_ = std::make_shared<DeviceService>(device(), std::move(imported.problem), settings);
  hash_ = imported.hash;
  earlier_ = {};
  std::set<std::string> lists;
  for (Geant4Volume const& g4 : imported.volumes) {
    if (g4.offloaded) lists.insert(transport::name_of(g4.list));
  }
  G4cout << fmt::format(
                "Fluence transports e-, e+{} in {} volumes, with its {} physics, on {} "
                "({}), and returns {}",
                settings.muons ? ", gamma and muons" : " and gamma",
                std::ranges::count(imported.volumes, true, &Geant4Volume::offloaded),
                fmt::join(lists, " and "), device_name(), exec::backend_name(),
                settings.logs ? "steps" : "sums")
         << G4endl;
  return offload_;
}

std::string device_name() {
  std::lock_guard const lock(used_device().mutex);
  return used_device().name;
}

}  // namespace fluence::geant4
