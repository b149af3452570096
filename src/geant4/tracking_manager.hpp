#pragma once

#include <G4VTrackingManager.hh>

#include "geant4/shipment.hpp"
#include "geant4/soft_last.hpp"

namespace fluence::geant4 {

/// Takes one thread's electrons, positrons and photons, for as long as it lives. It offloads those
/// in the plan's volumes, and has Geant4 track the others until they get there.
///
/// It lives only within a run, so Geant4 builds its own tables for these particles as ever.
class TrackingManager : public G4VTrackingManager {
 public:
  /// `balance` must outlive it. Throws std::invalid_argument if a particle has a manager already.
  TrackingManager(std::shared_ptr<Plan const> plan, Balance& balance);
  ~TrackingManager() override;
  TrackingManager(TrackingManager const&) = delete;
  TrackingManager& operator=(TrackingManager const&) = delete;

  void HandOverOneTrack(G4Track* track) override;
  void FlushEvent() override;

  Plan const* plan() const { return plan_.get(); }

 private:
  class Lookout;

  bool suits(G4Track const& track) const;
  bool offloads(G4VPhysicalVolume const* placed) const;
  bool follow_with_geant4(std::unique_ptr<G4Track>& track);
  void offload(std::unique_ptr<G4Track> track, bool entering);

  std::shared_ptr<Plan const> plan_;
  Balance& balance_;
  std::optional<SoftLast> order_;
  std::optional<Shipment> shipment_;  ///< none at the speed of light
  std::uint64_t key_ = 0;             ///< of the last track
};

/// Runs `work`, and makes an exception into a fatal one of Geant4's, which threads can report.
template <class Work>
void reporting_failure(Work work) {
  try {
    work();
  } catch (std::exception const& error) {
    G4Exception("Fluence", "Failure", FatalException, error.what());
  }
}

}  // namespace fluence::geant4
