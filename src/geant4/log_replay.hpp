#pragma once

#include "geant4/offload.hpp"
#include "geant4/step_replay.hpp"

namespace fluence::geant4 {

/// Takes the application through the tracks of a log, in Geant4's order.
///
/// What a track does next depends only on its present state. So if the application kills, changes
/// or postpones a track, the rest of its family in the log is discarded, and Geant4 has the track
/// again.
class LogReplay {
 public:
  /// All must outlive it. Discarded records are taken out of `balance`, and tracks that are to be
  /// offloaded anew are added to `again`.
  LogReplay(RunPlan const& plan, HostTracker& tracker, StepReplay& steps, Balance& balance,
            std::vector<OffloadedTrack>& again)
      : plan_(plan), tracker_(tracker), steps_(steps), balance_(balance), again_(again) {}

  /// `submitted` starts with the log's first track. Returns the number that the log has.
  std::size_t replay(transport::offload::LogReader& log, std::span<OffloadedTrack> submitted);

 private:
  using Record = transport::offload::Record;

  /// A track that has been born, and waits for its turn. It has a G4Track only once that is needed.
  struct Stacked {
    Record birth;
    OffloadedTrack offloaded;
    std::uint32_t first = 0;  ///< of its family's records
    int id = 0;
    int parent_id = 0;
    double weight = 1;
    G4Track* listed = nullptr;  ///< its G4Track, while the parent's G4Step has that
    bool is_discarded = false;
  };

  void follow();
  StepReplay::Outcome take_step(Record const& record);
  void start();
  void add_secondary(Record const& birth);
  void make_track(Stacked& stacked);
  void list_secondaries();
  void interrupt(StepReplay::Outcome outcome);
  void hand_back(bool may_offload);
  void finish();
  void claim_secondaries();
  void classify(Stacked& secondary);
  void discard(std::uint32_t first, std::uint32_t end, double energy);

  RunPlan const& plan_;
  HostTracker& tracker_;
  StepReplay& steps_;
  Balance& balance_;
  std::vector<OffloadedTrack>& again_;
  transport::offload::LogReader* log_ = nullptr;
  std::vector<Stacked> stack_;

  Stacked current_;
  bool is_started_ = false;
  bool is_handed_back_ = false;
  std::uint32_t next_ = 0;           ///< of its records
  std::uint32_t end_ = 0;            ///< of its family, less those of its secondaries so far
  std::size_t first_secondary_ = 0;  ///< in `stack_`
  std::size_t first_unlisted_ = 0;   ///< of those, that the G4Step does not list
};

}  // namespace fluence::geant4
