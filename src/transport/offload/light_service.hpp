#pragma once

#include <chrono>
#include <condition_variable>
#include <deque>
#include <functional>
#include <mutex>
#include <span>

#include "transport/geometry/geometry.hpp"
#include "transport/optical/light_transport.hpp"
#include "transport/optical/optics.hpp"

namespace fluence::transport::offload {

/// Makes and transports the light of steps for many host threads, in turns with a Service. A launch
/// lasts as long as its longest photon, however few it has. So one thread transports the light of
/// all those that are waiting. An exec::Device must outlive it.
class LightService {
 public:
  static constexpr std::uint32_t most_steps = 1 << 16;  ///< in one call

  /// Gets detected photons, whose `step` is an index in the steps of the call.
  using Receiver = std::function<void(std::span<DetectedPhoton const>)>;

  /// For up to so many `threads`. Throws InputError.
  LightService(Detector const& detector, Optics const& optics, std::size_t threads);

  /// On the host.
  Hierarchy hierarchy() const { return geometry_.view(); }

  /// Returns the number of photons, with those that shifters emit. It calls `receive` on this
  /// thread, with no more than two million at a time. They and their order depend on `steps` alone.
  std::uint64_t transport(std::span<EmittingStep const> steps, Receiver const& receive);

 private:
  static constexpr std::uint32_t most_shared_steps = 2 * most_steps;

  struct Request;

  void wait_until_served(Request& own);
  std::vector<Request*> take_waiting();
  void serve(std::vector<Request*> const& requests);
  std::uint64_t transport_alone(std::span<EmittingStep const> steps, Receiver const& receive);

  /// Takes a batch on the host, with the index of the first of its steps.
  using Consumer =
      std::function<void(std::uint32_t, std::vector<PhotonCounts>, std::vector<DetectedPhoton>)>;

  /// For the thread whose turn it is.
  void follow(std::span<EmittingStep const> steps, Consumer const& take);

  Geometry geometry_;
  exec::Uploader memory_;
  exec::Array<EmittingStep> steps_{most_shared_steps};
  LightTransport transport_;
  std::size_t threads_;

  std::mutex lock_;  ///< of the rest
  std::condition_variable served_;
  std::condition_variable all_waiting_;
  std::deque<Request*> waiting_;
  bool is_serving_ = false;
  std::chrono::nanoseconds last_serving_{};  ///< how long it took
};

}  // namespace fluence::transport::offload
