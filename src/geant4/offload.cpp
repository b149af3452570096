#include "geant4/offload.hpp"

#include <G4Threading.hh>
#include <G4VStateDependent.hh>

#include "geant4/particles.hpp"
#include "geant4/tracking_manager.hpp"

namespace fluence::geant4 {
namespace {

thread_local Balance current_balance;

/// Follows one thread's runs and events by its changes of state, so that no user action is needed.
/// That thread's G4StateManager owns it.
class Watcher : public G4VStateDependent {
 public:
  explicit Watcher(Hub& hub) : hub_(hub) {}

  G4bool Notify(G4ApplicationState next) override {
    if (next == G4State_EventProc) reporting_failure([&] { begin_event(); });
    if (next == G4State_Idle || next == G4State_Quit) manager_.reset();
    if (next == G4State_Idle && G4Threading::IsMasterThread()) hub_.end_run();
    return true;
  }

 private:
  void begin_event() {
    current_balance = {};
    std::shared_ptr const plan = hub_.plan();
    if (manager_ && manager_->plan() == plan.get()) return;
    manager_.reset();
    if (!plan->offloaded.empty()) manager_.emplace(plan, current_balance);
  }

  Hub& hub_;
  std::optional<TrackingManager> manager_;
};

}  // namespace

OffloadPhysics::OffloadPhysics()
    : G4VPhysicsConstructor("FluenceOffload"), hub_(std::make_unique<Hub>()) {}

OffloadPhysics::~OffloadPhysics() = default;

void OffloadPhysics::set(std::string const& name, std::string const& value) {
  hub_->set(name, value);
}

std::string OffloadPhysics::get(std::string const& name) const { return hub_->get(name); }

void OffloadPhysics::ConstructParticle() { offloaded_particles(); }

void OffloadPhysics::ConstructProcess() {
  thread_local Watcher const* watcher = nullptr;
  if (!watcher) watcher = new Watcher(*hub_);
}

Balance event_balance() { return current_balance; }

}  // namespace fluence::geant4
