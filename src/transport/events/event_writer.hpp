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
  char const* quantity = "energy_deposit";  ///< the name of the list of its values
  char const* units = "MeV";
};

/// On the root: turns the deposits of finished events into each tally's `offsets`, `index` and
/// values, and keeps those compressed on disk. The bins that follow theirs are the cells
/// of the pulse-height spectra.
class EventWriter {
 public:
  /// Its files lie beside `results`.
  EventWriter(std::vector<ListedTally> const& tallies, PulseHeights pulse_heights,
              std::filesystem::path const& results);

  /// Adds the events that come next. Each rank's deposits are sorted by event and bin. It returns
  /// while other threads still compress and write them.
  void add(EventRange events, std::vector<std::span<EventDeposit const>> const& ranks);

  /// Waits for those threads, and throws if they failed. It must come before the calls below.
  void wait();

  bool has_lists() const { return first_bins_.size() > 1; }
  PulseHeights const& pulse_heights() const { return pulse_heights_; }

  io::SpooledLists& lists() { return lists_; }
  io::SpooledLists const& lists() const { return lists_; }

 private:
  /// One tally's rows from some events.
  struct Rows {
    std::vector<std::int64_t> offsets;
    std::vector<std::int32_t> index;
    std::vector<double> energies;
  };

  /// What one thread makes of its share of the events that are being added.
  struct Part {
    std::vector<Rows> tallies;
    std::vector<EventDeposit> pulses;  ///< the totals in the cells of the pulse-height spectra
  };

  void add_event(std::span<EventDeposit const> deposits, Part& part) const;
  void append(Part& part);

  std::vector<std::uint32_t> first_bins_{0};  ///< of each tally, and then of those cells
  std::vector<Part> parts_;                   ///< kept for their memory
  PulseHeights pulse_heights_;
  io::SpooledLists lists_;
  std::future<void> spooling_;  // last, since it uses the others
};

}  // namespace fluence::transport
