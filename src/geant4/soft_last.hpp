#pragma once

#include <G4EventManager.hh>
#include <G4Track.hh>
#include <G4UserStackingAction.hh>

namespace fluence::geant4 {

/// While it lives, slow nucleons and nuclei wait until a thread has tracked all else. They take
/// most of a hadronic event's time and start no large showers, so the device gets those early and
/// has ended them by the time that the thread must wait for it.
class SoftLast : public G4UserStackingAction {
 public:
  /// These actions may rely on Geant4's usual order.
  static bool is_allowed() {
    return !events().GetUserStackingAction() && !events().GetUserTrackingAction();
  }

  SoftLast() { events().SetUserAction(this); }
  ~SoftLast() override { events().SetUserAction(static_cast<G4UserStackingAction*>(nullptr)); }
  SoftLast(SoftLast const&) = delete;
  SoftLast& operator=(SoftLast const&) = delete;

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
