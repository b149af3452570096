#pragma once

#include <vector>

#include "exec/memory.hpp"
#include "transport/stepping/state.hpp"

/// Takes tracks off the device between two steps, and puts them back. A Slot holds all that a track
/// remembers, so it flies on alike from any slot of any rank.
namespace fluence::transport {

/// Copies those on the stack, from the bottom, and then those in slots. `books` is the host's copy
/// of the ledger.
std::vector<Slot> copy_tracks(State const& state, Ledger& books);

/// Tracks from a checkpoint, which wait on the host for slots. The last go first.
class Backlog {
 public:
  Backlog() = default;
  Backlog(std::vector<Slot> tracks, std::uint32_t slots);

  std::vector<Slot> const& tracks() const { return tracks_; }

  /// How many different primaries they come from.
  std::uint64_t count_primaries() const;

  /// Fills the vacant slots that no secondary is waiting for. `books` is the host's copy of the
  /// ledger, and out of date afterwards.
  void fill_slots(State const& state, Ledger& books);

 private:
  std::vector<Slot> tracks_;
  exec::Array<Slot> staged_;
};

}  // namespace fluence::transport
