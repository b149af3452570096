#include "geant4/offload.hpp"

#include <G4Threading.hh>
#include <G4VStateDependent.hh>

#include "geant4/particles.hpp"
#include "geant4/tracking_manager.hpp"

namespace fluence::geant4 {
namespace {

thread_local Balance current_balance;

/// Learns from one thread's changes of application state when events begin and runs end, so that no
/// user action is needed. That thread's G4StateManager owns it.
class StateObserver : public G4VStateDependent {
 public:
  explicit StateObserver(SharedOffload& shared) : shared_(shared) {}

  G4bool Notify(G4ApplicationState next) override {
    if (next == G4State_EventProc) reporting_failure([&] { begin_event(); });
    if (next == G4State_Idle || next == G4State_Quit) manager_.reset();
    if (next == G4State_Idle && G4Threading::IsMasterThread()) shared_.end_run();
    return true;
  }

 private:
  void begin_event() {
    current_balance = {};
    std::shared_ptr const plan = shared_.plan();
    if (manager_ && manager_->plan() == plan.get()) return;
    manager_.reset();
    if (!plan->offloaded.empty()) manager_.emplace(plan, current_balance);
  }

  SharedOffload& shared_;
  std::optional<TrackingManager> manager_;
};

}  // namespace

OffloadPhysics::OffloadPhysics()
    : G4VPhysicsConstructor("FluenceOffload"), shared_(std::make_unique<SharedOffload>()) {}

OffloadPhysics::~OffloadPhysics() = default;

void OffloadPhysics::set(std::string const& name, std::string const& value) {
  shared_->set(name, value);
}

std::string OffloadPhysics::get(std::string const& name) const { return shared_->get(name); }

void OffloadPhysics::ConstructParticle() { offloaded_particles(); }

void OffloadPhysics::ConstructProcess() {
  thread_local StateObserver const* observer = nullptr;
  if (!observer) observer = new StateObserver(*shared_);
}

Balance event_balance() { return current_balance; }

}  // namespace fluence::geant4
