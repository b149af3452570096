#pragma once

#include "transport/offload/cell_table.hpp"
#include "transport/offload/messages.hpp"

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

  FLUENCE_FUNCTION void add(EventEnergyBalance const& other) {
    deposited = sum_of(units_of(deposited) + units_of(other.deposited));
    escaped = sum_of(units_of(escaped) + units_of(other.escaped));
    killed = sum_of(units_of(killed) + units_of(other.killed));
    returned = sum_of(units_of(returned) + units_of(other.returned));
    killed_tracks += other.killed_tracks;
    alive += other.alive;
    overflows += other.overflows;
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
};

/// A step or a returned track on its way to the host.
struct Record {
  SensitiveStep step;  ///< for a returned track, only the start of one
  std::uint32_t subevent = 0;
  Readout readout;  ///< `cells` if its cell's table had no room
};

struct OffloadState {
  Span<Readout const> readouts;       ///< by volume
  Span<EventEnergyBalance> balances;  ///< by sub-event and part
  CellTables cells;
  Span<Record> records;
  bool empty_steps = false;

  /// Any `number` chooses the part.
  FLUENCE_FUNCTION EventEnergyBalance& balance(std::uint32_t subevent, std::uint32_t number) const {
    return balances[subevent * EventEnergyBalance::parts + number % EventEnergyBalance::parts];
  }
};

}  // namespace fluence::transport::offload
