#include "transport/events/crossing_buffer.hpp"

#include <algorithm>
#include <stdexcept>

#include "exec/device.hpp"

namespace fluence::transport {

std::uint32_t CrossingBuffer::capacity_for(SteppingOptions const& options, std::size_t tallies) {
  // A batch is 8 launches, rounded up to a multiple of `sort_every`.
  double const steps = options.track_slots * (7.0 + options.sort_every) *
                       options.steps_per_launch.value_or(exec::is_gpu() ? 4 : 1);
  return static_cast<std::uint32_t>(min<double>(steps * tallies, 1 << 24));
}

void CrossingBuffer::download() {
  if (records_.size() == 0) return;
  std::uint32_t const count = count_.download()[0];
  if (count == 0) return;
  if (count > records_.size()) {
    throw std::runtime_error(
        "more particles crossed the surfaces of the phase-space tallies at once than can be held; "
        "lower stepping.track_slots");
  }
  held_.resize(held_.size() + count);
  exec::copy_bytes(&held_[held_.size() - count], records_.data(), count * sizeof(CrossingRecord));
  exec::clear(count_.span());
}

std::uint64_t CrossingBuffer::count_before(std::uint64_t end_event) const {
  return std::ranges::count_if(
      held_, [&](CrossingRecord const& record) { return record.event < end_event; });
}

std::vector<CrossingRecord> CrossingBuffer::take_before(std::uint64_t end_event) {
  auto const first = std::partition(held_.begin(), held_.end(), [&](CrossingRecord const& record) {
    return record.event >= end_event;
  });
  std::vector<CrossingRecord> taken(first, held_.end());
  held_.erase(first, held_.end());
  return taken;
}

}  // namespace fluence::transport
