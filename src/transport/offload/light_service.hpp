#pragma once

#include <functional>
#include <span>

#include "transport/geometry/geometry.hpp"
#include "transport/optical/light_transport.hpp"
#include "transport/optical/optics.hpp"

namespace fluence::transport::offload {

/// Makes and transports the light of steps for many host threads, which take turns at the device
/// with each other and with a Service. An exec::Device must outlive it.
class LightService {
 public:
  static constexpr std::uint32_t most_steps = 1 << 16;  ///< in one call

  /// Gets detected photons, whose `step` is an index in the steps of the call.
  using Receiver = std::function<void(std::span<DetectedPhoton const>)>;

  /// Throws InputError.
  LightService(Detector const& detector, Optics const& optics);

  /// On the host.
  Hierarchy hierarchy() const { return geometry_.view(); }

  /// Returns the number of photons, with those that shifters emit. It calls `receive` on this
  /// thread, with no more than two million at a time. They and their order depend on `steps` alone.
  std::uint64_t transport(std::span<EmittingStep const> steps, Receiver const& receive);

 private:
  Geometry geometry_;
  exec::Uploader memory_;
  exec::Array<EmittingStep> steps_{most_steps};
  LightTransport transport_;
};

}  // namespace fluence::transport::offload
