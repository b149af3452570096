#include "transport/offload/light_service.hpp"

#include <algorithm>

#include "exec/device.hpp"
#include "exec/host_thread.hpp"
#include "transport/offload/device_turn.hpp"

namespace fluence::transport::offload {
namespace {

void pass_on(std::vector<DetectedPhoton>& photons, LightService::Receiver const& receive) {
  std::ranges::sort(photons, {},
                    [](DetectedPhoton const& one) { return std::pair(one.step, one.id); });
  if (!photons.empty()) receive(photons);
}

}  // namespace

struct LightService::Request {
  std::span<EmittingStep const> steps;
  std::vector<DetectedPhoton> detected = {};
  std::uint64_t photons = 0;
  bool is_served = false;
  bool is_whole = true;  ///< if not, as when it has too many to hold, its thread does it again
};

// The steps' own keys are all that decides the random numbers, so the seed is 0.
LightService::LightService(Detector const& detector, Optics const& optics, std::size_t threads)
    : geometry_(detector),
      transport_(optics.view(memory_), geometry_.view(memory_), geometry_.solid_set(), 0,
                 most_shared_steps),
      threads_(threads) {}

std::uint64_t LightService::transport(std::span<EmittingStep const> steps,
                                      Receiver const& receive) {
  Request own{steps};
  wait_until_served(own);
  if (!own.is_whole) {
    own.detected = {};
    return transport_alone(steps, receive);
  }
  pass_on(own.detected, receive);
  return own.photons;
}

void LightService::wait_until_served(Request& own) {
  std::unique_lock lock(lock_);
  waiting_.push_back(&own);
  if (waiting_.size() >= threads_) all_waiting_.notify_one();
  served_.wait(lock, [&] { return own.is_served || (!is_serving_ && waiting_.front() == &own); });
  if (own.is_served) return;
  is_serving_ = true;
  // Other threads' showers cannot advance during a launch, so it pays to let them end first.
  constexpr std::chrono::nanoseconds longest_wait = std::chrono::milliseconds(10);
  if (exec::is_gpu()) {
    all_waiting_.wait_for(lock, std::min(2 * last_serving_, longest_wait),
                          [&] { return waiting_.size() >= threads_; });
  }
  lock.unlock();

  DeviceTurn const turn;
  auto const start = std::chrono::steady_clock::now();
  std::vector<Request*> const requests = take_waiting();
  try {
    serve(requests);
  } catch (std::exception const&) {  // the thread whose steps caused it will meet it again
    for (Request* const request : requests) request->is_whole = false;
  }

  lock.lock();
  for (Request* const request : requests) request->is_served = true;
  is_serving_ = false;
  last_serving_ = std::chrono::steady_clock::now() - start;
  served_.notify_all();
}

/// The earliest, as far as their steps fit.
std::vector<LightService::Request*> LightService::take_waiting() {
  std::scoped_lock const lock(lock_);
  std::vector<Request*> taken;
  for (std::size_t steps = 0; !waiting_.empty(); waiting_.pop_front()) {
    steps += waiting_.front()->steps.size();
    if (steps > most_shared_steps) break;
    taken.push_back(waiting_.front());
  }
  return taken;
}

void LightService::serve(std::vector<Request*> const& requests) {
  struct Origin {
    Request* request;
    std::uint32_t step;
  };
  std::vector<EmittingStep> steps;
  std::vector<Origin> origins;
  for (Request* const request : requests) {
    steps.insert(steps.end(), request->steps.begin(), request->steps.end());
    for (std::uint32_t i = 0; i < request->steps.size(); ++i) origins.push_back({request, i});
  }
  follow(steps, [&](std::uint32_t first, auto const& counts, auto const& detected) {
    for (std::size_t i = 0; i < counts.size(); ++i) {
      origins[first + i].request->photons += counts[i].generated;
    }
    for (DetectedPhoton const& photon : detected) {
      auto const [request, step] = origins[first + photon.step];
      if (request->detected.size() == LightTransport::most_detected()) {
        request->is_whole = false;
      } else {
        request->detected.emplace_back(photon).step = step;
      }
    }
  });
}

/// It passes photons on between batches, and holds up the device meanwhile.
std::uint64_t LightService::transport_alone(std::span<EmittingStep const> steps,
                                            Receiver const& receive) {
  DeviceTurn const turn;
  transport_.reset_batch_size();  // so that the order of the photons depends on no other call
  std::uint64_t photons = 0;
  follow(steps, [&](std::uint32_t first, auto const& counts, auto detected) {
    for (PhotonCounts const& of_step : counts) photons += of_step.generated;
    for (DetectedPhoton& photon : detected) photon.step += first;
    pass_on(detected, receive);
  });
  return photons;
}

void LightService::follow(std::span<EmittingStep const> steps, Consumer const& take) {
  exec::adopt_device();
  exec::copy_bytes(steps_.data(), steps.data(), steps.size_bytes());
  transport_.transport({steps_.data(), static_cast<std::uint32_t>(steps.size())},
                       [&](LightBatch const& batch) {
                         take(batch.steps.data - steps_.data(), exec::download(batch.counts),
                              exec::download(batch.detected));
                       });
}

}  // namespace fluence::transport::offload
