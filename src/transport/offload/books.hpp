#pragma once

#include "transport/offload/cell_table.hpp"
#include "transport/offload/messages.hpp"
#include "transport/stepping/ledger.hpp"

/// What the device keeps for the service, beyond the State of any run.
namespace fluence::transport::offload {

/// Whose a track is. In memory this takes the place of Track::primary, but it never enters a
/// RandomKey, since an event may be given any account.
struct Owner {
  std::uint32_t account = 0;  ///< under 2^16
  std::uint32_t ancestor = 0;

  FLUENCE_FUNCTION static Owner of(std::uint64_t packed) {
    return {static_cast<std::uint32_t>(packed >> 32), static_cast<std::uint32_t>(packed)};
  }

  FLUENCE_FUNCTION std::uint64_t packed() const { return std::uint64_t{account} << 32 | ancestor; }
};

FLUENCE_FUNCTION Uint128 units_of(FixedSum const& sum) { return Uint128{sum.high} << 64 | sum.low; }

FLUENCE_FUNCTION FixedSum sum_of(Uint128 units) {
  return {static_cast<std::uint64_t>(units), static_cast<std::uint64_t>(units >> 64)};
}

/// The sums of the tracks of one sub-event, or a share of those.
struct alignas(128) Account {
  /// The shares, so that few threads add to one at once.
  static constexpr std::uint32_t shares = 32;

  FixedSum deposited;
  FixedSum escaped;
  FixedSum killed;
  FixedSum returned;
  std::uint64_t killed_tracks = 0;
  std::uint64_t alive = 0;  ///< in one share, this may wrap below 0

  FLUENCE_FUNCTION void add(Account const& other) {
    deposited = sum_of(units_of(deposited) + units_of(other.deposited));
    escaped = sum_of(units_of(escaped) + units_of(other.escaped));
    killed = sum_of(units_of(killed) + units_of(other.killed));
    returned = sum_of(units_of(returned) + units_of(other.returned));
    killed_tracks += other.killed_tracks;
    alive += other.alive;
  }
};

/// What the service does in a volume.
struct Duties {
  bool steps = false;
  bool cells = false;
  bool returns = false;
};

/// A track on its way to the device.
struct Arrival {
  Handover track;
  std::uint32_t account = 0;
};

/// Something on its way to the host.
struct Record {
  SensitiveStep step;  ///< for a returned track, only the start of one
  std::uint32_t account = 0;
  Duties duties;  ///< `cells` if its cell's table had no room
};

struct Books {
  Ledger ledger;
  Ledger::Counter recorded;     ///< since the host last took the records
  std::uint32_t advancing = 0;  ///< the tracks that this step moves
  std::uint32_t faults = 0;     ///< values that no sum could take
};

struct OffloadState {
  Books* books = nullptr;
  Span<Duties const> duties;  ///< by volume
  Span<Account> shares;
  CellTables cells;
  Span<Record> records;
  Span<double> times;  ///< by slot; these two are empty if nothing that comes back has a time
  Span<double> stack_times;
  bool empty_steps = false;

  FLUENCE_FUNCTION bool keeps_time() const { return times.size > 0; }

  /// Any `number` chooses the share.
  FLUENCE_FUNCTION Account& share(std::uint32_t account, std::uint32_t number) const {
    return shares[account * Account::shares + number % Account::shares];
  }
};

}  // namespace fluence::transport::offload
