#pragma once

#include <string>

/// Where kernels run: a GPU or this rank's CPU. All kernels go, in order, through one stream.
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

/// The launcher, such as "cuda" or "kokkos-openmp".
std::string backend_name();

/// The CPU threads that share this rank's launches: OMP_NUM_THREADS, or else its share of the
/// node's CPUs. It is 1 if the back end has none. Needs no Device.
int threads();

/// The model of GPU or CPU.
std::string device_name();

bool is_gpu();

/// The bytes that this rank may still allocate on its device, which `local_ranks` ranks share.
std::size_t memory_share(int local_ranks);

/// The bytes that the GPU's driver takes for each process. Needs no Device.
struct DriverMemory {
  std::size_t device = 0;
  std::size_t host = 0;
};
DriverMemory driver_memory();

/// Waits for all work in the stream.
void synchronize();

}  // namespace fluence::exec
