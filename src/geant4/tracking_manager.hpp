#pragma once

#include <G4VTrackingManager.hh>

#include "geant4/offloaded_event.hpp"
#include "geant4/slow_baryons_last.hpp"

namespace fluence::geant4 {

/// The tracking manager of one thread's electrons, positrons and photons, for its lifetime. It
/// offloads those in the plan's volumes, and has Geant4 track the others until they get there.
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
  void FlushEvent() override;

  RunPlan const* plan() const { return plan_.get(); }

 private:
  class SuspendOnEntry;

  bool can_offload(G4Track const& track) const;
  bool offloads(G4VPhysicalVolume const* placed) const;
  bool track_with_geant4(std::unique_ptr<G4Track>& track);
  void offload(std::unique_ptr<G4Track> track, bool entering);

  std::shared_ptr<RunPlan const> plan_;
  Balance& balance_;
  std::optional<SlowBaryonsLast> stacking_;
  std::optional<OffloadedEvent> event_;  ///< empty in the mode speed-of-light
  std::uint64_t key_ = 0;                ///< the random key of the last track
};

/// Runs `work`, and turns an exception into a fatal G4Exception, which worker threads can report.
template <class Work>
void reporting_failure(Work work) {
  try {
    work();
  } catch (std::exception const& error) {
    G4Exception("Fluence", "Failure", FatalException, error.what());
  }
}

}  // namespace fluence::geant4
