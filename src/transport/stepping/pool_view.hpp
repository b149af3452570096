#pragma once

#include "exec/launch.hpp"
#include "transport/stepping/params.hpp"
#include "transport/stepping/state.hpp"
#include "transport/stepping/step.hpp"

namespace fluence::transport {

/// A track with its columns, before it has a slot.
struct NewTrack {
  Track track;
  TrackExtras extras;
};

/// The track pool, as a kernel sees it. A *client* of the pool derives from this, and says what
/// becomes of the steps: RunClient tallies them, and offload::Client keeps them for Geant4. It has:
///
///     // Whether the kernels are compiled to keep TrackColumns, for PhysicsList::precise, and to
///     // end steps at tallies' bins.
///     static constexpr bool has_columns;
///     static constexpr bool has_precise_list;
///     using Bins = NoBinSurfaces or BinSurfaces;
///     Bins bins_for(Track const&) const;
///
///     // If not, Params may have photons pass boundaries, and short electrons take no slot.
///     static constexpr bool sees_every_step;
///
///     std::uint64_t history_of(Track const&) const;   // RandomKey::primary
///     bool before_step(slot, Track const&) const;     // false if the client has ended the track
///     bool needs_flight(Step const&) const;           // whether a photon's goes to on_step
///     template <bool Curved> void on_step(FinishedStep const&) const;
///     void on_secondary(slot, Track const& parent) const;           // one more track is alive
///     void on_untracked(slot, Track const& parent, Untracked, double energy) const;
///     void on_end(slot, Track const&, TrackExtras const&, Step::Fate) const;
struct PoolView {
  Params params;
  State state;

  /// A client may replace these four. Within this distance of an interaction, the client scores a
  /// short electron as it does that interaction; see ProductSink.
  FLUENCE_FUNCTION static double safety_for_scoring(Track const&) { return infinity; }

  /// This one can cut a step short, while the slot still holds
  /// the track as it was.
  FLUENCE_FUNCTION static void amend_step(std::uint32_t /*slot*/, Track&, Step&) {}

  /// Whether a product becomes a track. If not, the client may add to the interaction's deposit.
  FLUENCE_FUNCTION static bool keeps_product(std::uint32_t /*slot*/, Track const& /*parent*/,
                                             Particle const&, Rng&, double& /*deposit*/) {
    return true;
  }

  /// For each that does, with the columns that it will start with.
  FLUENCE_FUNCTION static void on_product(std::uint32_t /*slot*/, Track const& /*parent*/,
                                          Particle const&, TrackExtras&) {}

  FLUENCE_FUNCTION void enqueue(Queue queue, std::uint32_t slot) const {
    exec::append(state.entries(queue), &state.counters->size(queue)) = slot;
  }

  /// Puts a track on the stack, where QueueCounters::plan_step has left room.
  template <bool HasColumns>
  FLUENCE_FUNCTION void push(Track const& track, TrackExtras const& extras) const {
    std::uint32_t* const waiting = &state.counters->waiting.value;
    if (!HasColumns || !state.stack_columns.choice().any()) {
      return exec::append(state.stack, waiting).store(track);
    }
    std::uint32_t const place = exec::take_ticket(waiting);
    state.stack[place].store(track);
    state.stack_columns.store(place, extras);
  }
};

}  // namespace fluence::transport
