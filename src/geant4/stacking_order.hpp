#pragma once

#include <G4EventManager.hh>
#include <G4UserStackingAction.hh>

#include "geant4/offloaded_event.hpp"

namespace fluence::geant4 {

/// Stands in front of the user's stacking action for its lifetime, and sees that a stage ends only
/// when its offloaded tracks have.
///
/// If the user has no stacking or tracking action, which may rely on Geant4's usual order, it makes
/// slow nucleons and nuclei wait. They take most of a hadronic event's CPU time and start no large
/// showers. With them last, the device gets the large showers early, and has ended them by the time
/// that the thread must wait for it.
class StackingOrder : public G4UserStackingAction {
 public:
  /// `event` must outlive it.
  explicit StackingOrder(OffloadedEvent& event);
  ~StackingOrder() override;
  StackingOrder(StackingOrder const&) = delete;
  StackingOrder& operator=(StackingOrder const&) = delete;

  G4ClassificationOfNewTrack ClassifyNewTrack(G4Track const* track) override;
  void NewStage() override;
  void PrepareNewEvent() override;

 private:
  void shift_stacks(bool forward) const;

  OffloadedEvent& event_;
  G4EventManager& events_ = *G4EventManager::GetEventManager();
  G4UserStackingAction* users_ = events_.GetUserStackingAction();
};

}  // namespace fluence::geant4
