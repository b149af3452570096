#pragma once

namespace fluence::transport::offload {

/// While it exists, this thread alone may launch kernels. Threads get their turns in the order in
/// which they ask, so that neither the OffloadWorker nor light can keep the device from the other.
class DeviceTurn {
 public:
  DeviceTurn();
  ~DeviceTurn();
  DeviceTurn(DeviceTurn const&) = delete;
  DeviceTurn& operator=(DeviceTurn const&) = delete;
};

}  // namespace fluence::transport::offload
