#pragma once

#include <memory>
#include <span>

#include "exec/memory.hpp"
#include "transport/stepping/live_tracks.hpp"
#include "transport/stepping/options.hpp"
#include "transport/tally/event_bins.hpp"

namespace fluence::transport {

/// The sizes of an EventTable, in entries.
struct EventTableSizes {
  std::uint32_t reserve = 0;   ///< kept vacant, for what one batch of steps may add
  std::uint32_t capacity = 0;  ///< at first
  std::uint32_t drain = 0;     ///< a good number to take out at once

  /// `bins` are those of all the `tallies`.
  static EventTableSizes choose(SteppingOptions const& options, std::size_t tallies, double bins,
                                double events);

  /// Of device memory, at first.
  std::size_t bytes() const {
    constexpr std::size_t to_sort = 84;  // for each entry of a drain
    return capacity * sizeof(EventDeposit) + drain * to_sort;
  }
};

/// Owns one rank's hash table of deposits by event and bin. Its functions are called between
/// batches of steps.
class EventTable {
 public:
  /// The most events that can be taken out at once.
  static constexpr std::uint32_t most_events = (1 << 22) - 1;

  /// `first_bins` has the first bin of each tally, and then the number of all bins.
  EventTable(std::vector<std::uint32_t> const& first_bins, EventTableSizes sizes);
  ~EventTable();
  EventTable(EventTable const&) = delete;
  EventTable& operator=(EventTable const&) = delete;

  EventBins view() const;
  std::uint32_t used() const { return table_.used; }

  /// Follows every batch, and grows the table if the next might fill it, or if so many `entries`
  /// would. Throws std::runtime_error if a deposit could not be stored.
  void make_room(std::uint64_t entries = 0);

  /// Of all the tracks; primary_limit if there are none.
  std::uint64_t lowest_primary(LiveTracks const& tracks) const;

  /// Finds the entries of `count` events from `first`, and returns about how many there are.
  std::uint64_t find(std::uint64_t first, std::uint32_t count);

  /// Removes the entries that were last found. They are sorted by event and bin, and stay in host
  /// memory until the next call.
  std::span<EventDeposit const> take();

  /// These two are for checkpoints.
  std::vector<EventDeposit> copy_entries() const;
  void insert(std::vector<EventDeposit> const& deposits);

 private:
  struct Staging;

  void search();
  void reserve(std::uint64_t vacant);
  void upload_table() { exec::copy_bytes(device_table_.data(), &table_, sizeof table_); }

  EventHashTable table_;  ///< the host's latest copy
  std::uint64_t reserve_;
  std::uint32_t bins_;
  exec::Array<std::uint32_t> first_bins_;
  exec::Array<EventDeposit> entries_;
  exec::Array<EventHashTable> device_table_{1};
  exec::Array<double> scratch_{1};

  std::unique_ptr<Staging> staging_;
  std::uint64_t first_found_ = 0;  ///< these three describe the last `find`
  std::uint32_t events_found_ = 0;
  std::vector<std::uint32_t> found_;  ///< the entries in each list
};

}  // namespace fluence::transport
