#pragma once

#include "exec/launch.hpp"
#include "transport/offload/device_state.hpp"

namespace fluence::transport::offload {

/// Writes records in a kernel. QueueCounters::plan_step has left room for them.
struct Recorder {
  OffloadState const& offload;
  std::uint32_t* count;  ///< of OffloadState::records

  /// These two log the birth of a track, and return its index; see StagedRecord.
  FLUENCE_FUNCTION std::uint32_t submit(Track const& track, Point const& point,
                                        std::uint32_t rank) const {
    TrackHistory all{.birth = StagedRecord::submitted, .records = rank};
    Record const birth{.point = point,
                       .path = track.nav.path,
                       .species = track.particle.species,
                       .fate = track.nav.in_world() ? Step::Fate::alive : Step::Fate::escaped};
    return append(track, all, birth).index;
  }

  FLUENCE_FUNCTION std::uint32_t log_product(std::uint32_t slot, Track const& parent,
                                             Particle const& product, double time,
                                             float weight) const {
    TrackHistory& history = offload.histories[slot];
    return append(parent, history,
                  {.point = {parent.position, product.direction, product.energy, time},
                   .path = parent.nav.path,
                   .weight = weight,
                   .kind = history.is_recorded ? Record::Kind::product : Record::Kind::birth,
                   .species = product.species,
                   .parent_species = parent.particle.species,
                   .process = parent.cause})
        .index;
  }

  /// Counts a step, and logs it if the host wants it. An interaction joins the step that led to it.
  FLUENCE_FUNCTION void log(FinishedStep const& finished) const {
    auto const& [slot, before, after, step, extras, end_time, interaction] = finished;
    if (interaction != Process::none) return log_interaction(finished);

    TrackHistory history = offload.histories[slot];
    bool const interacts = step.process != Process::none;
    bool const comes_to_rest = interacts && after.particle.energy == 0;
    if (!comes_to_rest || before.particle.energy > 0) {
      bool const leaves = !after.nav.is(before.nav);
      StepEnd const end = step.fate == Step::Fate::reacts ? StepEnd::reaction
                          : leaves                        ? StepEnd::boundary
                          : interacts && !comes_to_rest   ? StepEnd::interaction
                                                          : static_cast<StepEnd>(step.limit);
      bool const is_empty = step.deposit == 0 && !interacts;
      bool const wanted =
          end == StepEnd::reaction || (wants_steps(before) && (offload.empty_steps || !is_empty));
      Record record = record_of(Record::Kind::step, after, end_time);
      if (leaves) record.point.position = step.flight_end;
      record.deposit = step.deposit;
      record.length = finished.length();
      record.step_end = end;
      record.fate = step.fate;
      add_step(history, before, extras.time, record, wanted);
      Vec3 const push = after.position - record.point.position;
      history.push[0] = push.x;
      history.push[1] = push.y;
      history.push[2] = push.z;
    }
    if (comes_to_rest) {
      Record record = record_of(Record::Kind::step, after, end_time);
      record.step_end = StepEnd::at_rest;
      add_step(history, after, end_time, record, wants_steps(after));
    }
    history.process = step.process;
    offload.histories[slot] = history;
  }

  FLUENCE_FUNCTION void log_end(std::uint32_t slot, Track const& track, double time,
                                Step::Fate fate) const {
    TrackHistory& history = offload.histories[slot];
    Record record = state_of(Record::Kind::end, track, time, history);
    record.fate = fate;
    append(track, history, record);
  }

  /// These two are for a service without logs.
  FLUENCE_FUNCTION void send_cell(FinishedStep const& finished) const {
    offload.records[exec::take_ticket(count)] = {
        {.path = finished.before.nav.path,
         .deposit = finished.step.deposit,
         .length = finished.step.length,
         .weight = static_cast<float>(finished.extras.weight),
         .number = finished.before.nav.volume,
         .kind = Record::Kind::cell},
        TrackOwner::of(finished.before.primary).subevent};
  }

  FLUENCE_FUNCTION void send_track(Track const& track, TrackExtras const& extras,
                                   Step::Fate fate) const {
    Record record = record_of(Record::Kind::end, track, extras.time);
    record.weight = extras.weight;
    record.process = track.cause;
    record.fate = fate;
    if (fate == Step::Fate::returned && track.actions > 0) record.step_end = StepEnd::boundary;
    TrackOwner const owner = TrackOwner::of(track.primary);
    offload.records[exec::take_ticket(count)] = {record, owner.subevent, owner.ancestor,
                                                 static_cast<std::uint32_t>(track.id >> 32),
                                                 static_cast<std::uint32_t>(track.id)};
  }

 private:
  struct Place {
    std::uint32_t staged;  ///< in OffloadState::records
    std::uint32_t index;   ///< in the sub-event's log
  };

  FLUENCE_FUNCTION bool wants_steps(Track const& track) const {
    return offload.readouts[track.nav.volume].steps;
  }

  FLUENCE_FUNCTION static Record record_of(Record::Kind kind, Track const& track, double time) {
    return {.point = {track.position, track.particle.direction, track.particle.energy, time},
            .path = track.nav.path,
            .kind = kind,
            .species = track.particle.species};
  }

  /// Of a track between two steps.
  FLUENCE_FUNCTION static Record state_of(Record::Kind kind, Track const& track, double time,
                                          TrackHistory const& history) {
    Record record = record_of(kind, track, time);
    record.point.position =
        track.position - Vec3{history.push[0], history.push[1], history.push[2]};
    record.length = history.length;
    record.number = history.steps;
    record.process = history.process;
    record.step_end = history.step_end;
    return record;
  }

  FLUENCE_FUNCTION Place append(Track const& track, TrackHistory& history,
                                Record const& record) const {
    std::uint32_t const subevent = TrackOwner::of(track.primary).subevent;
    Place const place{exec::take_ticket(count),
                      exec::take_ticket(&offload.balance(subevent, 0).logged)};
    offload.records[place.staged] = {record, subevent, place.index, history.birth,
                                     history.records++};
    return place;
  }

  FLUENCE_FUNCTION void add_step(TrackHistory& history, Track const& start, double start_time,
                                 Record const& step, bool wanted) const {
    if (wanted && !history.is_recorded) {
      append(start, history, state_of(Record::Kind::entry, start, start_time, history));
    }
    if (wanted) history.last_step = append(start, history, step).staged;
    ++history.steps;
    history.length += step.length;
    history.step_end = step.step_end;
    history.is_recorded = wanted;
  }

  /// It always comes in the same batch as its step.
  FLUENCE_FUNCTION void log_interaction(FinishedStep const& finished) const {
    TrackHistory const& history = offload.histories[finished.slot];
    if (!history.is_recorded) return;
    Record& step = offload.records[history.last_step].record;
    step.point.direction = finished.after.particle.direction;
    step.point.energy = finished.after.particle.energy;
    step.deposit += finished.step.deposit;
    step.process = finished.interaction;
    step.fate = finished.step.fate;
  }
};

}  // namespace fluence::transport::offload
