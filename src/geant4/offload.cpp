#include "geant4/offload.hpp"

#include <G4RunManager.hh>
#include <G4Threading.hh>
#include <G4UserWorkerInitialization.hh>
#include <G4VStateDependent.hh>

#include "geant4/particles.hpp"
#include "geant4/tracking_manager.hpp"

namespace fluence::geant4 {
namespace {

thread_local Balance current_balance;

void observe_this_thread(std::weak_ptr<SharedOffload> const& shared);

/// Starts the offload on each worker, for a physics list whose own ConstructProcess does not call
/// the registered constructors. It takes the place of the user's, which it owns.
class WorkerInitialization : public G4UserWorkerInitialization {
 public:
  WorkerInitialization(std::weak_ptr<SharedOffload> shared, G4UserWorkerInitialization const* users)
      : shared_(std::move(shared)), users_(users ? users : new G4UserWorkerInitialization) {}

  void WorkerInitialize() const override { users_->WorkerInitialize(); }
  void WorkerStart() const override { users_->WorkerStart(); }
  void WorkerRunStart() const override {
    observe_this_thread(shared_);
    users_->WorkerRunStart();
  }
  void WorkerRunEnd() const override { users_->WorkerRunEnd(); }
  void WorkerStop() const override { users_->WorkerStop(); }

 private:
  std::weak_ptr<SharedOffload> shared_;
  std::unique_ptr<G4UserWorkerInitialization const> users_;
};

/// Learns from one thread's changes of application state when events begin and runs end, so that no
/// user action is needed. That thread's G4StateManager owns it.
class StateObserver : public G4VStateDependent {
 public:
  std::weak_ptr<SharedOffload> shared;
  bool reaches_workers = false;

  G4bool Notify(G4ApplicationState next) override {
    if (next == G4State_Idle || next == G4State_Quit) manager_.reset();
    std::shared_ptr const offload = shared.lock();
    if (!offload) return true;
    if (next == G4State_EventProc) reporting_failure([&] { begin_event(*offload); });
    if (next != G4State_Idle || !G4Threading::IsMasterThread()) return true;
    offload->end_run();
    G4RunManager* const runs = G4RunManager::GetRunManager();
    if (!std::exchange(reaches_workers, true) && runs &&
        runs->GetRunManagerType() == G4RunManager::masterRM) {
      runs->SetUserInitialization(
          new WorkerInitialization(shared, runs->GetUserWorkerInitialization()));
    }
    return true;
  }

 private:
  void begin_event(SharedOffload& offload) {
    current_balance = {};
    std::shared_ptr const plan = offload.plan();
    if (manager_ && manager_->plan() == plan.get()) return manager_->begin_event();
    manager_.reset();
    if (!plan->offloaded.empty() || plan->light) manager_.emplace(plan, current_balance);
  }

  std::optional<TrackingManager> manager_;
};

StateObserver& observer_of_this_thread() {
  thread_local auto* const observer = new StateObserver;
  return *observer;
}

void observe_this_thread(std::weak_ptr<SharedOffload> const& shared) {
  observer_of_this_thread().shared = shared;
}

}  // namespace

OffloadPhysics::OffloadPhysics()
    : G4VPhysicsConstructor("FluenceOffload"), shared_(std::make_shared<SharedOffload>()) {
  observe_this_thread(shared_);
}

OffloadPhysics::~OffloadPhysics() = default;

void OffloadPhysics::set(std::string const& name, std::string const& value) {
  shared_->set(name, value);
}

std::string OffloadPhysics::get(std::string const& name) const { return shared_->get(name); }

void OffloadPhysics::ConstructParticle() {
  for (transport::Species const species : shower_species) particle_of(species);
}

void OffloadPhysics::ConstructProcess() {
  observe_this_thread(shared_);
  observer_of_this_thread().reaches_workers = true;
}

Balance event_balance() { return current_balance; }

}  // namespace fluence::geant4
