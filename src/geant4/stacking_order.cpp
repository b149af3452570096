#include "geant4/stacking_order.hpp"

#include <G4Version.hh>

namespace fluence::geant4 {

// G4EventManager is not told, so that the application still finds its own action there.
StackingOrder::StackingOrder(OffloadedEvent& event) : event_(event) {
  events_.GetStackManager()->SetUserStackingAction(this);
}

StackingOrder::~StackingOrder() {
  stackManager->SetUserStackingAction(events_.GetUserStackingAction());
}

G4ClassificationOfNewTrack StackingOrder::ClassifyNewTrack(G4Track const* track) {
  if (users_) return users_->ClassifyNewTrack(track);
  constexpr double pion_threshold = 280 * CLHEP::MeV;
#if G4VERSION_NUMBER >= 1120
  G4ClassificationOfNewTrack const usual = stackManager->GetDefaultClassification();
#else
  G4ClassificationOfNewTrack const usual = fUrgent;
#endif
  bool const waits = usual == fUrgent && track->GetKineticEnergy() < pion_threshold &&
                     track->GetParticleDefinition()->GetBaryonNumber() > 0 &&
                     track->GetParentID() > 0 && track->GetCurrentStepNumber() == 0 &&
                     !events_.GetUserTrackingAction();
  return waits ? fWaiting : usual;
}

/// Geant4 has just made the waiting tracks urgent.
void StackingOrder::NewStage() {
  if (!users_) return stackManager->GetNUrgentTrack() > 0 ? event_.split() : event_.flush();
  if (event_.is_pending()) {
    shift_stacks(false);
    event_.flush();
    if (stackManager->GetNUrgentTrack() > 0) return;
    shift_stacks(true);
  }
  users_->NewStage();
}

void StackingOrder::PrepareNewEvent() {
  if (users_) users_->PrepareNewEvent();
}

/// Moves the tracks of each stack to the one before it, as at a new stage, or back.
void StackingOrder::shift_stacks(bool forward) const {
  auto const stack = [](int rank) {
    if (rank < 2) return rank == 0 ? fUrgent : fWaiting;
    return static_cast<G4ClassificationOfNewTrack>(fWaiting_1 + rank - 2);
  };
  int const last = 1 + ManagerState::of_this_thread().more_waiting_stacks;
  for (int i = 0; i < last; ++i) {
    int const from = forward ? i + 1 : last - 1 - i;
    stackManager->TransferStackedTracks(stack(from), stack(forward ? from - 1 : from + 1));
  }
}

}  // namespace fluence::geant4
