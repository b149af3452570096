#pragma once

#include <optional>
#include <vector>

#include "exec/algorithms.hpp"
#include "exec/transfer.hpp"
#include "transport/offload/device_state.hpp"

namespace fluence::transport::offload {

/// A sub-event's log on the device, in the order that Record describes.
struct SortedLog {
  Record const* records = nullptr;
  std::uint32_t size = 0;
  exec::Event const* ready = nullptr;  ///< once it has been sorted
};

/// Keeps each sub-event's records on the device until its tracks have ended, and then sorts them.
class LogStore {
 public:
  /// A log has room for somewhat more than `usual_size` records, and grows as needed.
  LogStore(std::uint32_t subevents, std::uint32_t usual_size);

  /// Queues the copying of a batch's records to their logs. `balances` count those of each
  /// sub-event, with these.
  void append(Span<StagedRecord> records, EventEnergyBalance const* balances);

  /// Queues the sorting of a log of `size` records, with so many `submitted` tracks. The result
  /// lasts until that sub-event's next is sorted.
  SortedLog sort(std::uint32_t subevent, std::uint32_t size, std::uint32_t submitted);

 private:
  struct Log {
    exec::Array<StagedRecord> unsorted;
    exec::Array<Record> sorted;
    exec::Event ready;
  };

  /// What `sort` works in; see SortView.
  struct Scratch {
    explicit Scratch(std::uint32_t size)
        : own(size), families(size), family_sizes(size), family_starts(size) {}

    exec::Scanner own;
    exec::Scanner families;
    exec::Array<std::uint32_t> family_sizes;
    exec::Array<std::uint32_t> family_starts;
  };

  void upload_addresses();

  std::vector<Log> logs_;
  exec::Array<StagedRecord*> addresses_;  ///< of the unsorted logs
  std::optional<Scratch> scratch_;
};

}  // namespace fluence::transport::offload
