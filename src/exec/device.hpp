#pragma once

#include <string>

/// Where kernels run: a GPU or this rank's CPU. All work goes, in order, through one stream.
namespace fluence::exec {

/// Holds the device for this process. Everything else in exec needs one to be alive.
class Device {
 public:
  /// Takes the GPU numbered `local_rank`, wrapping round when the node has too few.
  explicit Device(int local_rank);
  ~Device();
  Device(Device const&) = delete;
  Device& operator=(Device const&) = delete;
};

/// The launcher, such as "cuda" or "kokkos-serial".
std::string backend_name();

/// The model of GPU or CPU.
std::string device_name();

bool is_gpu();

/// Waits for all work in the stream.
void synchronize();

}  // namespace fluence::exec
