#include "transport/offload/light_service.hpp"

#include <algorithm>

#include "exec/host_thread.hpp"
#include "transport/offload/device_turn.hpp"

namespace fluence::transport::offload {

// The steps' own keys are all that decides the random numbers, so the seed is 0.
LightService::LightService(Detector const& detector, Optics const& optics)
    : geometry_(detector),
      transport_(optics.view(memory_), geometry_.view(memory_), geometry_.solid_set(), 0,
                 most_steps) {}

std::uint64_t LightService::transport(std::span<EmittingStep const> steps,
                                      Receiver const& receive) {
  // Up to so many wait until the device is free for others. Any more hold it up.
  constexpr std::size_t most_held = 1 << 20;
  std::vector<DetectedPhoton> held;
  auto const pass_on = [&] {
    std::ranges::sort(held, {},
                      [](DetectedPhoton const& one) { return std::pair(one.step, one.id); });
    if (!held.empty()) receive(held);
    held.clear();
  };

  std::uint64_t photons = 0;
  std::vector<PhotonCounts> counts;
  auto const take = [&](LightBatch const& batch) {
    counts.resize(batch.counts.size);
    exec::copy_bytes(counts.data(), batch.counts.data, counts.size() * sizeof(PhotonCounts));
    for (PhotonCounts const& of_step : counts) photons += of_step.generated;
    if (held.size() + batch.detected.size > most_held) pass_on();
    std::size_t const earlier = held.size();
    held.resize(earlier + batch.detected.size);
    exec::copy_bytes(held.data() + earlier, batch.detected.data,
                     batch.detected.size * sizeof(DetectedPhoton));
  };
  {
    DeviceTurn const turn;
    exec::adopt_device();
    exec::copy_bytes(steps_.data(), steps.data(), steps.size_bytes());
    transport_.reset_batch_size();
    transport_.transport({steps_.data(), static_cast<std::uint32_t>(steps.size())}, take);
  }
  pass_on();
  return photons;
}

}  // namespace fluence::transport::offload
