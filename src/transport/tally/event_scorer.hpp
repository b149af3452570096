#pragma once

#include "exec/claim.hpp"
#include "exec/launch.hpp"
#include "transport/tally/event_bins.hpp"

namespace fluence::transport {

/// The deposit's energy is not zero.
FLUENCE_FUNCTION void insert_deposit(EventHashTable& table, EventDeposit const& deposit) {
  constexpr std::uint64_t golden = 0x9e3779b97f4a7c15;
  constexpr std::uint32_t most_probes = 1 << 16;  // reached only in a table that is all but full
  std::uint64_t const mixed = deposit.key * golden;
  std::uint32_t const first = (mixed ^ mixed >> 32) * golden >> 32;
  Span<EventDeposit> const entries = table.entries;
  for (std::uint32_t i = 0; i < most_probes; ++i) {
    EventDeposit& entry = entries[(first + i) & (entries.size - 1)];
    if (!exec::claim(&entry.key, deposit.key)) continue;
    std::uint64_t const before = exec::fetch_add(&entry.energy, deposit.energy);
    if (before == 0) exec::fetch_add(&table.used, std::uint32_t{1});
    if (before + deposit.energy < before) exec::fetch_add(&table.overflows, std::uint32_t{1});
    return;
  }
  exec::fetch_add(&table.dropped, std::uint32_t{1});
}

/// `tally` counts those that need each event's deposits. An energy that is not a number is left to
/// the tally's own sums, which fail the run.
FLUENCE_FUNCTION void add_event_deposit(EventBins const& bins, std::uint32_t tally,
                                        std::uint64_t event, std::uint32_t bin, double energy) {
  double const units = std::rint(energy / EventDeposit::unit);
  if (!(units >= 1 && units < 0x1p64)) return;
  insert_deposit(*bins.table, {EventDeposit::key_of(event, bins.first_bins[tally] + bin),
                               static_cast<std::uint64_t>(units)});
}

}  // namespace fluence::transport
