#pragma once

#include <G4VTrackingManager.hh>

#include "geant4/stacking_order.hpp"

namespace fluence::geant4 {

/// The tracking manager of one thread's electrons, positrons, photons and perhaps muons, for its
/// lifetime. It offloads those in the plan's volumes, and has Geant4 track the others until they
/// get there.
///
/// It exists only during a run, so Geant4 still builds its own tables for these particles.
class TrackingManager : public G4VTrackingManager {
 public:
  /// `balance` must outlive it. Throws std::invalid_argument if a particle has a manager already.
  TrackingManager(std::shared_ptr<RunPlan const> plan, Balance& balance);
  ~TrackingManager() override;
  TrackingManager(TrackingManager const&) = delete;
  TrackingManager& operator=(TrackingManager const&) = delete;

  void HandOverOneTrack(G4Track* track) override;
  void FlushEvent() override { event_.flush(); }

  void begin_event() { tracker_.begin_event(); }
  RunPlan const* plan() const { return plan_.get(); }

 private:
  std::shared_ptr<RunPlan const> plan_;
  HostTracker tracker_{*plan_};
  OffloadedEvent event_;
  StackingOrder stacking_{event_};
};

}  // namespace fluence::geant4
