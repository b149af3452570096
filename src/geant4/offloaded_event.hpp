#pragma once

#include "geant4/hit_processor.hpp"
#include "geant4/offload.hpp"

namespace fluence::geant4 {

/// The tracks that one thread has offloaded in its current event, and the return of their results
/// to Geant4.
class OffloadedEvent {
 public:
  /// `plan` must outlive it, and have a service.
  explicit OffloadedEvent(RunPlan const& plan) : event_(plan.offload->service), hits_(plan) {}

  /// Submits a track to the device. `key` seeds its random numbers, and `entering` says that Geant4
  /// brought it to a boundary.
  void submit(std::unique_ptr<G4Track> track, std::uint64_t key, bool entering);

  /// Waits for all the tracks to end, gives their hits to the sensitive detectors, and stacks the
  /// tracks that left the offloaded volumes.
  void flush(Balance& balance);

 private:
  struct Submitted {
    std::unique_ptr<G4Track> track;  ///< its descendants' steps take its id, vertex and weight
    std::uint64_t key = 0;
    bool entering = false;
  };

  void stack(std::vector<transport::offload::Handover> const& returned);

  transport::offload::Event event_;
  std::vector<Submitted> submitted_;
  HitProcessor hits_;
};

}  // namespace fluence::geant4
