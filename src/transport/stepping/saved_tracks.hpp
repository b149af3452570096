#pragma once

#include <vector>

#include "transport/stepping/track_pool.hpp"

/// Takes tracks off the device between two steps, and puts them back. A Slot and its TrackExtras
/// hold all that a track remembers, so it flies on alike from any slot of any rank.
namespace fluence::transport {

struct SavedTracks {
  std::vector<Slot> slots;
  std::vector<TrackExtras> extras;  ///< none if the pool has no columns

  void append(SavedTracks const& more);
};

/// Copies those on the stack, from the bottom, and then those in slots.
SavedTracks copy_tracks(TrackPool const& pool);

/// Tracks from a checkpoint, which wait on the host for slots. The last go first.
class RestoredTracks {
 public:
  RestoredTracks() = default;
  RestoredTracks(SavedTracks tracks, std::uint32_t slots);

  SavedTracks const& tracks() const { return tracks_; }
  bool empty() const { return tracks_.slots.empty(); }

  /// How many different primaries they come from.
  std::uint64_t count_primaries() const;

  /// Fills the vacant slots that no secondary is waiting for. The host's copy of the counters is
  /// out of date afterwards.
  void fill_slots(TrackPool& pool);

 private:
  SavedTracks tracks_;
  exec::Array<Slot> staged_;
  exec::Array<TrackExtras> staged_extras_;
};

}  // namespace fluence::transport
