#pragma once

#include "transport/offload/cell_table.hpp"
#include "transport/offload/messages.hpp"
#include "transport/offload/volume_limits.hpp"

/// What the device keeps for the service, beside the track pool.
namespace fluence::transport::offload {

/// Whose a track is. In memory this takes the place of Track::primary, but it never enters a
/// RandomKey, since an event may be given any sub-event's number.
struct TrackOwner {
  std::uint32_t subevent = 0;  ///< under 2^16
  std::uint32_t ancestor = 0;

  FLUENCE_FUNCTION static TrackOwner of(std::uint64_t packed) {
    return {static_cast<std::uint32_t>(packed >> 32), static_cast<std::uint32_t>(packed)};
  }

  FLUENCE_FUNCTION std::uint64_t packed() const { return std::uint64_t{subevent} << 32 | ancestor; }
};

FLUENCE_FUNCTION Uint128 units_of(FixedSum const& sum) { return Uint128{sum.high} << 64 | sum.low; }

FLUENCE_FUNCTION FixedSum sum_of(Uint128 units) {
  return {static_cast<std::uint64_t>(units), static_cast<std::uint64_t>(units >> 64)};
}

/// What has become of the energy and the tracks of one sub-event.
struct alignas(128) EventEnergyBalance {
  /// The device keeps so many partial sums of each, so that few threads add to one at once.
  static constexpr std::uint32_t parts = 32;

  FixedSum deposited;
  FixedSum escaped;
  FixedSum killed;
  FixedSum returned;
  std::uint64_t killed_tracks = 0;
  std::uint64_t alive = 0;      ///< in one part, this may wrap below 0
  std::uint64_t overflows = 0;  ///< values that no sum could take
  std::uint32_t logged = 0;     ///< the records in its log; only the first part counts them

  FLUENCE_FUNCTION void add(EventEnergyBalance const& other) {
    deposited = sum_of(units_of(deposited) + units_of(other.deposited));
    escaped = sum_of(units_of(escaped) + units_of(other.escaped));
    killed = sum_of(units_of(killed) + units_of(other.killed));
    returned = sum_of(units_of(returned) + units_of(other.returned));
    killed_tracks += other.killed_tracks;
    alive += other.alive;
    overflows += other.overflows;
    logged += other.logged;
  }
};

/// What the host wants from a volume.
struct Readout {
  bool steps = false;
  bool cells = false;
  bool returns = false;  ///< the tracks that enter it
};

/// A track on its way to the device.
struct IncomingTrack {
  Handover track;
  std::uint32_t subevent = 0;
  std::uint32_t rank = 0;  ///< among the tracks submitted to that sub-event
};

/// A record as kernels write it, in no order.
struct alignas(32) StagedRecord {
  static constexpr std::uint32_t submitted = ~std::uint32_t{0};

  Record record;
  std::uint32_t subevent = 0;

  /// With logs, a record has an `index` in that of its sub-event, and a track is known by the index
  /// of its birth. The record is one of the own records of `track`, and has a `rank` among them. If
  /// it is the birth of a track that was `submitted`, it has the rank of that.
  ///
  /// Without logs, these are a returned track's ancestor, and the high and low half of its key.
  std::uint32_t index = 0;
  std::uint32_t track = 0;
  std::uint32_t rank = 0;
};

/// What the log needs to know of the track in a slot.
struct TrackHistory {
  std::uint32_t birth = 0;  ///< see StagedRecord
  std::uint32_t records = 0;
  std::uint32_t steps = 0;
  std::uint32_t last_step = 0;  ///< its place in OffloadState::records, until the batch ends
  double length = 0;
  float push[3] = {};  ///< from the boundary that the last step reached
  Process process = Process::none;
  StepEnd step_end = StepEnd::none;
  bool is_recorded = true;  ///< whether the last step is, so that the host knows where the track is
  std::uint8_t unused = 0;  ///< with padding in its place, nvcc stores each byte by itself
};

struct OffloadState {
  Span<Readout const> readouts;       ///< by volume
  Span<VolumeLimits const> limits;    ///< by volume, or none
  Span<float const> reaction_tables;  ///< see VolumeLimits::reactions
  Span<EventEnergyBalance> balances;  ///< by sub-event and part
  CellTables cells;
  Span<StagedRecord> records;    ///< of this batch
  Span<TrackHistory> histories;  ///< by slot, if there are logs
  bool empty_steps = false;
  bool applies_cuts = false;
  bool host_ends_muons = false;  ///< see Settings::muons

  FLUENCE_FUNCTION bool has_logs() const { return histories.size > 0; }

  /// Any `number` chooses the part.
  FLUENCE_FUNCTION EventEnergyBalance& balance(std::uint32_t subevent, std::uint32_t number) const {
    return balances[subevent * EventEnergyBalance::parts + number % EventEnergyBalance::parts];
  }
};

}  // namespace fluence::transport::offload
