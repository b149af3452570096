#include "geant4/step_replay.hpp"

#include <G4VProcess.hh>
#include <Randomize.hh>

#include "geant4/convert.hpp"
#include "geant4/navigation.hpp"
#include "geant4/particles.hpp"

namespace fluence::geant4 {
namespace {

bool is_at(G4Track const& track, transport::offload::Point const& point) {
  auto const same = [](G4ThreeVector const& theirs, Vec3 ours, double tolerance) {
    return std::fabs(theirs.x() - ours.x) + std::fabs(theirs.y() - ours.y) +
               std::fabs(theirs.z() - ours.z) <=
           tolerance;
  };
  // The tolerances are for the change of units, and for normalising.
  return track.GetKineticEnergy() == point.energy && track.GetGlobalTime() == point.time &&
         same(track.GetPosition(), CLHEP::cm * point.position, 1 * CLHEP::nm) &&
         same(track.GetMomentumDirection(), point.direction, 1e-7);
}

}  // namespace

bool StepReplay::is_as_born(G4Track const& track, Record const& birth) {
  return track.GetTrackStatus() == fAlive && track.GetDefinition() == particle_of(birth.species) &&
         is_at(track, birth.point);
}

void StepReplay::start(OffloadedTrack const& offloaded, Record const& birth) {
  track_ = offloaded.track.get();
  point_ = birth.point;
  writer_.start(*track_, birth.path);
  G4StepPoint& post = *tracker_.step().GetPostStepPoint();
  post.SetStepStatus(offloaded.status);
  post.SetProcessDefinedStep(offloaded.process);
  tracker_.begin(*track_);
  if (plan_.observers.splits_steps) {
    parallel_worlds_.start(*track_, writer_.processes());
    for (G4VProcess* const process : writer_.processes().discrete) process->StartTracking(track_);
  }
}

void StepReplay::resume(OffloadedTrack& offloaded, Record const& end) {
  G4Track& track = *offloaded.track;
  if (track.GetCurrentStepNumber() == 0) {
    track.SetVertexPosition(track.GetPosition());
    track.SetVertexMomentumDirection(track.GetMomentumDirection());
    track.SetVertexKineticEnergy(track.GetKineticEnergy());
    G4VPhysicalVolume const* const placed = volume_ahead(track);
    track.SetLogicalVolumeAtVertex(placed ? placed->GetLogicalVolume() : nullptr);
    track.SetOriginTouchableHandle(tracking_navigator().CreateTouchableHistory());
    track.IncrementCurrentStepNumber();
  }
  track.SetPosition(from_cm(end.point.position));
  track.SetMomentumDirection(from_vector(end.point.direction));
  track.SetKineticEnergy(end.point.energy);
  track.SetLocalTime(track.GetLocalTime() + end.point.time - track.GetGlobalTime());
  track.SetGlobalTime(end.point.time);
  bool const has_entered = end.step_end == transport::offload::StepEnd::boundary;
  if (has_entered) offloaded.status = fGeomBoundary;
  start(offloaded, end);
  if (has_entered)
    tracker_.step().GetPostStepPoint()->SetProcessDefinedStep(writer_.processes().transportation);
  if (end.fate != transport::Step::Fate::reacts) return;

  Record reaction = end;
  reaction.step_end = transport::offload::StepEnd::reaction;
  advance(reaction);
  complete();
}

void StepReplay::end() {
  for (G4VProcess* const process : writer_.processes().discrete) process->EndTracking();
  tracker_.end(*track_);
}

double StepReplay::recorded_energy() const {
  return transport::Particle{{}, point_.energy, species_of(*track_)}.available_energy();
}

StepReplay::Outcome StepReplay::advance(Record const& record) {
  reacts_ = record.step_end == transport::offload::StepEnd::reaction;
  writer_.begin_step();
  if (plan_.observers.splits_steps ||
      (writer_.cell().has_user_limits && writer_.processes().special_cuts)) {
    return advance_in_pieces(record);
  }
  writer_.end_step(record);
  point_ = record.point;
  return Outcome::as_recorded;
}

/// Geant4 would have ended the step at each boundary of a parallel world, or where one of its own
/// processes acts. The pieces lie along the chord, and share the continuous loss.
StepReplay::Outcome StepReplay::advance_in_pieces(Record const& record) {
  G4StepPoint const& pre = *tracker_.step().GetPreStepPoint();
  transport::offload::Point const first{to_cm(pre.GetPosition()),
                                        to_vector(pre.GetMomentumDirection()),
                                        pre.GetKineticEnergy(), pre.GetGlobalTime()};
  Vec3 const chord = record.point.position - first.position;
  double const span = norm(chord) * CLHEP::cm;
  bool const is_charged = transport::is_charged(record.species);
  Vec3 const direction = is_charged && span > 0 ? unit(chord) : first.direction;
  double const loss = is_charged ? record.deposit : 0;

  forced_.clear();
  for (double done = 0;; writer_.begin_step()) {
    auto const [process, free_path] = record.length > 0 ? ask_processes() : Proposal{};
    double const acts_at = process ? done + free_path / (record.length * CLHEP::cm) : 1;
    double part = std::min(acts_at, 1.0);
    advance_ = (part - done) * span;
    double const distance =
        parallel_worlds_.distance(pre.GetPosition(), from_vector(direction), advance_);
    bool const crosses = distance < advance_;
    if (crosses) part = done + (advance_ = distance) / span;

    if (part >= 1 && !crosses) {
      Record rest = record;
      rest.deposit -= done * loss;
      rest.length *= 1 - done;
      writer_.end_step(rest);
      point_ = record.point;
      return Outcome::as_recorded;
    }
    point_ = {first.position + part * chord, direction, first.energy - part * loss,
              interpolate(first.time, record.point.time, part)};
    writer_.end_step(point_, (part - done) * loss, (part - done) * record.length,
                     crosses ? fAlongStepDoItProc : fPostStepDoItProc,
                     crosses ? parallel_worlds_.limiting_process() : process);
    if (!crosses) writer_.invoke(*process);
    if (show() != Outcome::as_recorded || !crosses) return Outcome::changed;
    done = part;
  }
}

StepReplay::Proposal StepReplay::ask_processes() {
  Proposal first;
  forced_.clear();
  auto const ask = [&](G4VProcess* process) {
    G4ForceCondition condition = NotForced;
    double const length = process->PostStepGPIL(*track_, track_->GetStepLength(), &condition);
    if (condition == Forced || condition == StronglyForced) {
      forced_.push_back(process);
    } else if (length < first.length) {
      first = {process, length};
    }
  };
  for (G4VProcess* const process : writer_.processes().discrete) ask(process);
  if (writer_.processes().special_cuts) ask(writer_.processes().special_cuts);
  return first;
}

StepReplay::Outcome StepReplay::complete() {
  if (!reacts_) return show();
  react();
  show();
  return Outcome::reacted;
}

/// Chooses among the reactions. Near a threshold none may be open, as the device's table is coarse.
void StepReplay::react() {
  G4VProcess* chosen = nullptr;
  double total = 0;
  auto const cross_section = [&](G4VProcess& reaction) {
    return cross_section_of(reaction, *track_->GetDynamicParticle(), *writer_.cell().couple);
  };
  for (G4VProcess* const reaction : writer_.processes().reactions) {
    double const own = cross_section(*reaction);
    total += own;
    if (own > 0 && G4UniformRand() * total <= own) chosen = reaction;
  }
  if (!chosen) return;

  // These prepare the process, and its choice of an element.
  G4ForceCondition condition = NotForced;
  chosen->StartTracking(track_);
  chosen->PostStepGPIL(*track_, 0, &condition);
  cross_section(*chosen);
  tracker_.step().GetPostStepPoint()->SetProcessDefinedStep(chosen);
  writer_.invoke(*chosen);
}

StepReplay::Outcome StepReplay::show() {
  G4TrackStatus const status = track_->GetTrackStatus();
  if (plan_.observers.splits_steps) {
    for (G4VProcess* const process : forced_) writer_.invoke(*process);
    parallel_worlds_.score(tracker_.step(), advance_);
  }
  Cell const& cell = writer_.cell();
  bool const is_hit = plan_.hits != Hits::deposits || tracker_.step().GetTotalEnergyDeposit() > 0;
  tracker_.show_step(is_hit ? cell.detector : nullptr, cell.regional_action);
  if (tracker_.state().is_aborted) track_->SetTrackStatus(fKillTrackAndSecondaries);
  if (status == fStopAndKill) return Outcome::as_recorded;
  return track_->GetTrackStatus() == status && is_at(*track_, point_) ? Outcome::as_recorded
                                                                      : Outcome::changed;
}

}  // namespace fluence::geant4
