#pragma once

#include <G4EventManager.hh>
#include <G4Track.hh>
#include <G4UserStackingAction.hh>

namespace fluence::geant4 {

/// A stacking action, installed for its lifetime, that puts slow nucleons and nuclei on the waiting
/// stack. They take most of a hadronic event's CPU time and start no large showers. With them last,
/// the device gets the large showers early, and has ended them by the time that the thread must
/// wait for it.
class SlowBaryonsLast : public G4UserStackingAction {
 public:
  /// Not if the user has a stacking or tracking action, which may rely on Geant4's usual order.
  static bool is_allowed() {
    return !events().GetUserStackingAction() && !events().GetUserTrackingAction();
  }

  SlowBaryonsLast() { events().SetUserAction(this); }
  ~SlowBaryonsLast() override {
    events().SetUserAction(static_cast<G4UserStackingAction*>(nullptr));
  }
  SlowBaryonsLast(SlowBaryonsLast const&) = delete;
  SlowBaryonsLast& operator=(SlowBaryonsLast const&) = delete;

  G4ClassificationOfNewTrack ClassifyNewTrack(G4Track const* track) override {
    constexpr double pion_threshold = 280 * CLHEP::MeV;
    G4ClassificationOfNewTrack const usual = G4UserStackingAction::ClassifyNewTrack(track);
    bool const soft = track->GetKineticEnergy() < pion_threshold &&
                      track->GetParticleDefinition()->GetBaryonNumber() > 0 &&
                      track->GetParentID() > 0 && track->GetCurrentStepNumber() == 0;
    return soft && usual == fUrgent ? fWaiting : usual;
  }

 private:
  static G4EventManager& events() { return *G4EventManager::GetEventManager(); }
};

}  // namespace fluence::geant4
