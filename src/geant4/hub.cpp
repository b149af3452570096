#include "geant4/hub.hpp"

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

/// A command for each setting. The threads share the settings, so only the master runs them.
class Commands : public G4UImessenger {
 public:
  explicit Commands(Hub& hub) : hub_(hub) {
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
      hub_.set(command->GetCommandName(), value);
    } catch (std::invalid_argument const& error) {
      G4ExceptionDescription cause;
      cause << error.what();
      G4cerr << error.what() << G4endl;
      command->CommandFailed(fParameterOutOfCandidates, cause);
    }
  }

  G4String GetCurrentValue(G4UIcommand* command) override {
    return hub_.get(command->GetCommandName());
  }

 private:
  Hub& hub_;
  G4UIdirectory directory_{"/fluence/", false};
  std::vector<std::unique_ptr<G4UIcmdWithAString>> all_;
};

/// What any thread may ask about the last run that was planned.
struct Announcement {
  std::mutex mutex;
  std::string differences;
  std::string device;
};

Announcement& announcement() {
  static Announcement only;
  return only;
}

/// Prints the notes, unless the last run had the same.
void announce(Notes const& notes) {
  std::lock_guard const lock(announcement().mutex);
  std::string const text = notes.text();
  if (std::exchange(announcement().differences, text) == text || text.empty()) return;
  G4Exception("Fluence", "Differences", JustWarning, text.c_str());
}

transport::offload::Settings settings_for(Survey const& survey, Options const& options) {
  transport::offload::Settings settings;
  settings.events = std::max(G4RunManagerFactory::GetMasterRunManager()->GetNumberOfThreads(), 1);
  settings.empty_steps = options.hits == Hits::steps;
  settings.tuning = options.tuning;
  auto& sensitive = options.hits == Hits::sums ? settings.cell_volumes : settings.step_volumes;
  for (std::uint32_t i = 0; i < survey.origins.size(); ++i) {
    if (survey.origins[i].sensitive) sensitive.push_back(i);
    if (!survey.origins[i].offloaded) settings.return_volumes.push_back(i);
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

Hub::Hub() : commands_(std::make_unique<Commands>(*this)) {}

Hub::~Hub() = default;

void Hub::set(std::string const& name, std::string const& value) {
  std::lock_guard const lock(mutex_);
  choices_.set(name, value);
}

std::string Hub::get(std::string const& name) const {
  std::lock_guard const lock(mutex_);
  return choices_.get(name);
}

std::shared_ptr<Plan const> Hub::plan() {
  std::lock_guard const lock(mutex_);
  if (plan_) return plan_;
  plan_ = std::make_shared<Plan>();  // Geant4 alone, if a handler lets the run go on after an error
  plan_ = std::make_shared<Plan>(make_plan());
  return plan_;
}

void Hub::end_run() {
  std::lock_guard const lock(mutex_);
  if (plan_ && plan_->engine && choices_.options().verbose) {
    print_statistics(plan_->engine->service.statistics());
  }
  plan_.reset();
}

Plan Hub::make_plan() {
  Options const options = choices_.options();
  Notes notes;
  for (std::string const& variable : choices_.overruling()) {
    notes.add("The environment overrules the application's settings", variable);
  }
  Survey survey;
  if (options.mode != Mode::off) {
    survey = take_survey(options, notes);
    audit_application(options, notes);
    if (survey.origins.empty()) notes.add("Nothing is offloaded", "Geant4 keeps every volume");
  }
  if (options.mode == Mode::speed_of_light) {
    notes.add("The mode is speed-of-light", "tracks are killed, so only the timing has meaning");
  }
  announce(notes);

  Plan plan{options.hits, survey.world, survey.origins, {}, true, {}};
  for (Origin const& origin : plan.origins) {
    if (origin.offloaded) plan.offloaded.insert(origin.logical);
  }
  for (Origin const& origin : plan.origins) {
    if (origin.offloaded) continue;
    plan.offloaded.erase(origin.logical);
    plan.everywhere = false;
  }
  if (options.mode == Mode::offload && !plan.offloaded.empty()) {
    plan.engine = engine_for(survey, options);
  }
  return plan;
}

std::shared_ptr<Engine> Hub::engine_for(Survey& survey, Options const& options) {
  transport::offload::Settings const settings = settings_for(survey, options);
  survey.digest.add(settings.events, options.hits, choices_.get("tuning"));
  if (engine_ && survey.digest == digest_) return engine_;

  engine_.reset();
  if (!device_) {
    device_ = std::make_shared<exec::Device>(0);
    std::lock_guard const lock(announcement().mutex);
    announcement().device = exec::device_name();
  }
  engine_ = std::make_shared<Engine>(device_, std::move(survey.problem), settings);
  digest_ = survey.digest;
  G4cout << fmt::format("Fluence transports e-, e+ and gamma in {} volumes, on {} ({})",
                        std::ranges::count(survey.origins, true, &Origin::offloaded), device_name(),
                        exec::backend_name())
         << G4endl;
  return engine_;
}

std::string differences() {
  std::lock_guard const lock(announcement().mutex);
  return announcement().differences;
}

std::string device_name() {
  std::lock_guard const lock(announcement().mutex);
  return announcement().device;
}

}  // namespace fluence::geant4
