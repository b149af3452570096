#pragma once

#include <optional>

#include "geant4/log_replay.hpp"
#include "geant4/offloaded_light.hpp"

namespace fluence::geant4 {

/// The tracks and the light that one thread has offloaded in its current event, and the return of
/// their results to Geant4.
class OffloadedEvent {
 public:
  /// All must outlive it. If `plan` has no service, it kills the tracks.
  OffloadedEvent(RunPlan const& plan, HostTracker& tracker, Balance& balance);

  void submit(OffloadedTrack offloaded);

  /// Whether `flush` has anything to do.
  bool is_pending() const { return !submitted_.empty() || (light_ && light_->has_steps()); }

  /// Lets the tracks so far be replayed while the device still works on later ones.
  void split();

  /// Waits for all the tracks to end, and shows the application what they did. What they made and
  /// the device does not transport is then on Geant4's stacks.
  void flush();

 private:
  void finish_submitted();
  void deliver(transport::offload::CellSum const& sum);
  void resume(transport::offload::ReturnedTrack const& back, OffloadedTrack offloaded);

  HostTracker& tracker_;
  Balance& balance_;
  std::optional<transport::offload::Event> event_;
  std::uint64_t key_ = 0;  ///< of the last track
  std::vector<OffloadedTrack> submitted_;
  std::vector<OffloadedTrack> again_;  ///< to be submitted when those have ended
  StepReplay steps_;
  LogReplay logs_;
  std::optional<OffloadedLight> light_;
};

}  // namespace fluence::geant4
