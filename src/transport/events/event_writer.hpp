#pragma once

#include <filesystem>
#include <future>
#include <span>

#include "io/spooled_lists.hpp"
#include "transport/events/pulse_heights.hpp"
#include "transport/tally/event_bins.hpp"
#include "transport/tally/named_tallies.hpp"

namespace fluence::transport {

/// A tally with `per_event`.
struct ListedTally {
  std::string group;  ///< of its lists in the results, with a slash at its end
  std::uint32_t bins = 0;
};

/// On the root: turns the deposits of finished events into each tally's `offsets`, `index` and
/// `energy_deposit`, and keeps those compressed on disk. The bins that follow theirs are the cells
/// of the pulse-height spectra.
class EventWriter {
 public:
  /// Its files lie beside `results`.
  EventWriter(std::vector<ListedTally> const& tallies, PulseHeights pulse_heights,
              std::filesystem::path const& results);

  /// Adds the events that come next. Each rank's deposits are sorted by event and bin. It returns
  /// while other threads still compress and write them.
  void add(EventRange events, std::vector<std::span<EventDeposit const>> ranks);

  /// Waits for those threads, and throws if they failed. It must come before the calls below.
  void wait();

  bool has_lists() const { return !rows_.empty(); }
  PulseHeights const& pulse_heights() const { return pulse_heights_; }

  io::SpooledLists& lists() { return lists_; }
  io::SpooledLists const& lists() const { return lists_; }

 private:
  /// One tally's rows from the events that are being added.
  struct Rows {
    std::uint32_t first_bin = 0;
    std::uint32_t end_bin = 0;
    std::vector<std::int64_t> offsets = {};
    std::vector<std::int32_t> index = {};
    std::vector<double> energies = {};
  };

  void add_event(std::uint64_t event, std::span<EventDeposit const> deposits);

  std::vector<Rows> rows_;
  std::uint32_t listed_bins_ = 0;
  PulseHeights pulse_heights_;
  io::SpooledLists lists_;
  std::future<void> spooling_;  // last, since it uses the others
};

}  // namespace fluence::transport
