#include "geant4/log_replay.hpp"

#include <algorithm>

namespace fluence::geant4 {

using Outcome = StepReplay::Outcome;

std::size_t LogReplay::replay(transport::offload::LogReader& log,
                              std::span<OffloadedTrack> submitted) {
  log_ = &log;
  stack_.clear();
  std::size_t count = 0;
  for (std::uint32_t index = 0; index < log.size(); ++count) {
    Record const& birth = log[index++];
    G4Track const& track = *submitted[count].track;
    stack_.push_back({birth, std::move(submitted[count]), index, track.GetTrackID(),
                      track.GetParentID(), track.GetWeight()});
    index += birth.number;
    while (!stack_.empty()) follow();
  }
  current_ = {};
  return count;
}

/// Takes the top of the stack through its own records.
void LogReplay::follow() {
  current_ = std::move(stack_.back());
  stack_.pop_back();
  next_ = current_.first;
  end_ = next_ + current_.birth.number;
  first_secondary_ = first_unlisted_ = stack_.size();
  is_started_ = is_handed_back_ = false;
  if (current_.birth.fate == transport::Step::Fate::escaped) return;  // it was never in the world
  if (current_.is_discarded || tracker_.state().is_aborted) {
    return discard(next_, end_, current_.birth.available_energy());
  }

  Outcome outcome = Outcome::as_recorded;
  if (plan_.observers.every_track) start();
  if (G4Track const* const track = current_.offloaded.track.get()) {
    current_.weight = track->GetWeight();
    if (!StepReplay::is_as_born(*track, current_.birth)) {
      start();  // which revives a suspended track
      if (!StepReplay::is_as_born(*track, current_.birth)) outcome = Outcome::changed;
    }
  }
  while (outcome == Outcome::as_recorded && next_ < end_) {
    Record const& record = (*log_)[next_++];
    if (record.starts_track()) {
      add_secondary(record);
    } else if (record.kind == Record::Kind::step) {
      outcome = take_step(record);
    } else if (record.kind == Record::Kind::entry ||
               record.fate == transport::Step::Fate::returned) {
      start();
      steps_.writer().skip_to(record);
      if (record.kind == Record::Kind::end) hand_back(true);
    }
  }
  if (outcome != Outcome::as_recorded) interrupt(outcome);
  finish();
}

Outcome LogReplay::take_step(Record const& record) {
  start();
  list_secondaries();
  if (steps_.advance(record) != Outcome::as_recorded) return Outcome::changed;
  while (next_ < end_ && (*log_)[next_].kind == Record::Kind::product)
    add_secondary((*log_)[next_++]);
  list_secondaries();
  return steps_.complete();
}

void LogReplay::start() {
  if (is_started_) return;
  if (!current_.offloaded.track) make_track(current_);
  is_started_ = true;
  steps_.start(current_.offloaded, current_.birth);
}

void LogReplay::add_secondary(Record const& birth) {
  double const weight = is_started_ ? current_.offloaded.track->GetWeight() : current_.weight;
  end_ -= birth.number;
  stack_.push_back({birth, {}, end_, 0, current_.id, weight * birth.weight});
}

void LogReplay::make_track(Stacked& stacked) {
  stacked.offloaded.track = steps_.writer().make_track(stacked.birth);
  G4Track& track = *stacked.offloaded.track;
  track.SetTrackID(stacked.id);
  track.SetParentID(stacked.parent_id);
  track.SetWeight(stacked.weight);
}

/// Gives the G4Step the secondaries that it lacks. It owns them until `claim_secondaries`.
void LogReplay::list_secondaries() {
  for (; first_unlisted_ < stack_.size(); ++first_unlisted_) {
    Stacked& secondary = stack_[first_unlisted_];
    make_track(secondary);
    secondary.listed = secondary.offloaded.track.release();
    tracker_.secondaries().push_back(secondary.listed);
  }
}

void LogReplay::interrupt(Outcome outcome) {
  discard(next_, end_, steps_.recorded_energy());
  if (outcome == Outcome::changed && current_.offloaded.track->GetTrackStatus() == fAlive) {
    report_difference("Geant4 keeps the tracks",
                      "that a user action or a process of the application changes or stops short");
  }
  hand_back(outcome == Outcome::reacted);
}

void LogReplay::hand_back(bool may_offload) {
  list_secondaries();
  tracker_.take_steps(*current_.offloaded.track, may_offload);
  is_handed_back_ = true;
}

void LogReplay::finish() {
  if (is_started_) {
    G4Track& track = *current_.offloaded.track;
    // Its last steps were not seen, or the device lost it.
    if (!is_handed_back_ && goes_on(track)) track.SetTrackStatus(fStopAndKill);
    if (plan_.observers.every_track) list_secondaries();
    steps_.end();
    claim_secondaries();
  }
  for (std::size_t i = first_secondary_; i < stack_.size(); ++i) {
    Stacked& secondary = stack_[i];
    if (secondary.is_discarded) continue;
    secondary.id = ++tracker_.state().last_track_id;
    if (secondary.offloaded.track) secondary.offloaded.track->SetTrackID(secondary.id);
    if (plan_.observers.classifies) classify(secondary);
  }
  if (!is_started_) return;
  OffloadedTrack again = tracker_.release(std::move(current_.offloaded.track));
  if (again.track) again_.push_back(std::move(again));
}

/// Takes the recorded secondaries out of the G4Step's list, to which Geant4 may have added, and
/// from which the application may have taken.
void LogReplay::claim_secondaries() {
  G4TrackVector& listed = tracker_.secondaries();
  bool const kills_all = current_.offloaded.track->GetTrackStatus() == fKillTrackAndSecondaries;
  auto next = listed.begin();
  for (std::size_t i = first_secondary_; i < stack_.size(); ++i) {
    Stacked& secondary = stack_[i];
    secondary.is_discarded = kills_all;
    if (kills_all || !secondary.listed) continue;
    auto const found = std::find(next, listed.end(), secondary.listed);
    secondary.is_discarded = found == listed.end();
    if (secondary.is_discarded) continue;
    secondary.offloaded.track.reset(std::exchange(*found, nullptr));
    next = found + 1;
  }
  std::erase(listed, nullptr);
}

/// Stacks a secondary, and takes it back if the stacking action makes it urgent.
void LogReplay::classify(Stacked& secondary) {
  G4StackManager& stacks = *G4EventManager::GetEventManager()->GetStackManager();
  G4Track* const track = secondary.offloaded.track.release();
  track->SetOriginTouchableHandle(track->GetTouchableHandle());
  int const urgent = stacks.GetNUrgentTrack();
  secondary.is_discarded = stacks.PushOneTrack(track) <= urgent;
  G4VTrajectory* none = nullptr;
  if (!secondary.is_discarded) secondary.offloaded.track.reset(stacks.PopNextTrack(&none));
}

/// The device has accounted for what became of `energy` in these records. It counts as returned.
void LogReplay::discard(std::uint32_t first, std::uint32_t end, double energy) {
  using Fate = transport::Step::Fate;
  balance_.returned += energy;
  for (std::uint32_t index = first; index < end; ++index) {
    Record const& record = (*log_)[index];
    if (record.kind != Record::Kind::end) continue;
    (record.fate == Fate::escaped    ? balance_.escaped
     : record.fate >= Fate::returned ? balance_.returned
                                     : balance_.killed) -= record.available_energy();
    energy -= record.available_energy();
  }
  balance_.deposited -= energy;
}

}  // namespace fluence::geant4
