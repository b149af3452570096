#include <dlfcn.h>

#include <algorithm>
#include <stdexcept>
#include <string>

#include "exec/device.hpp"
#include "exec/device_choice.hpp"
#include "exec/gpu.hpp"
#include "exec/host_thread.hpp"
#include "exec/runtime.hpp"

namespace fluence::exec {
namespace {

gpu::Stream the_stream = nullptr;
gpu::Properties properties;
int device_number = 0;

using NativeEvent = FLUENCE_GPU_API(Event_t);

NativeEvent blocking_event = nullptr;  ///< what `synchronize_asleep` blocks on

NativeEvent native(runtime::Event* event) { return reinterpret_cast<NativeEvent>(event); }

gpu::Stream native(runtime::Stream* stream) {
  return stream != nullptr ? reinterpret_cast<gpu::Stream>(stream) : the_stream;
}

/// Clears the runtime's last error, which the check after the next launch would otherwise report.
void forget_error() noexcept { static_cast<void>(FLUENCE_GPU_API(GetLastError)()); }

std::string reason_for(gpu::Status status) {
  forget_error();
  std::string reason = FLUENCE_GPU_API(GetErrorString)(status);
#ifndef __HIP__
  if (status == cudaErrorNoKernelImageForDevice || status == cudaErrorUnsupportedPtxVersion) {
    return reason + "; build with -DCMAKE_CUDA_ARCHITECTURES=" +
           std::to_string(10 * properties.major + properties.minor);
  }
  if (int version = 0; cudaDriverGetVersion(&version) == cudaSuccess && version == 0) {
    return "NVIDIA's driver is not installed";
  }
#endif
  return reason;
}

}  // namespace

using gpu::check;
using gpu::ignore;

gpu::Stream gpu::stream() { return the_stream; }

unsigned gpu::resident_threads() {
  return properties.multiProcessorCount * properties.maxThreadsPerMultiProcessor;
}

unsigned gpu::multiprocessors() { return properties.multiProcessorCount; }

unsigned gpu::sparse_warps() { return 4 * properties.multiProcessorCount; }

void gpu::check(gpu::Status status, char const* what) {
  if (status == FLUENCE_GPU_API(Success)) return;
  throw std::runtime_error(std::string("the GPU failed in ") + what + ": " + reason_for(status));
}

void gpu::ignore(gpu::Status status) noexcept {
  if (status != FLUENCE_GPU_API(Success)) forget_error();
}

std::string device_name() { return properties.name; }

bool is_gpu() { return true; }

void synchronize() { check(FLUENCE_GPU_API(StreamSynchronize)(the_stream), "a kernel"); }

void synchronize_asleep() {
  check(FLUENCE_GPU_API(EventRecord)(blocking_event, the_stream), "recording an event");
  check(FLUENCE_GPU_API(EventSynchronize)(blocking_event), "a kernel");
}

void adopt_device() { check(FLUENCE_GPU_API(SetDevice)(device_number), "choosing the GPU"); }

void choose_device(int local_rank) noexcept {
  int count = 0;
  ignore(FLUENCE_GPU_API(GetDeviceCount)(&count));
  if (count <= 0) return;
  ignore(FLUENCE_GPU_API(SetDevice)(local_rank % count));
  ignore(FLUENCE_GPU_API(Free)(nullptr));  // which makes the context that MPI looks for
}

#ifdef __HIP__
std::string device_identity() {
  hipUUID uuid{};
  ignore(hipDeviceGetUuid(&uuid, device_number));
  // Some cards have no UUID, and the partitions of one have the same, so the address is added.
  std::string address(32, '\0');
  check(hipDeviceGetPCIBusId(address.data(), static_cast<int>(address.size()), device_number),
        "asking for its address");
  return std::string(uuid.bytes, sizeof uuid.bytes) + address;
}
#else
std::string device_identity() {
  // Only this call of the driver's is documented to tell the MIG instances of one GPU apart. The
  // driver is not linked, so that the program starts without one.
  cudaUUID_t uuid = properties.uuid;
  if (void* const driver = dlopen("libcuda.so.1", RTLD_LAZY)) {
    auto const get_device = reinterpret_cast<int (*)(int*, int)>(dlsym(driver, "cuDeviceGet"));
    auto const get_uuid =
        reinterpret_cast<int (*)(cudaUUID_t*, int)>(dlsym(driver, "cuDeviceGetUuid_v2"));
    int device = 0;
    if (get_device != nullptr && get_uuid != nullptr && get_device(&device, device_number) == 0) {
      get_uuid(&uuid, device);
    }
    dlclose(driver);
  }
  return {uuid.bytes, sizeof uuid.bytes};
}
#endif

std::size_t memory_share(int local_ranks) {
  std::size_t free = 0;
  std::size_t total = 0;
  check(FLUENCE_GPU_API(MemGetInfo)(&free, &total), "asking for the free memory");
  std::size_t const share = total / local_ranks;
  return std::min(free, share - std::min(share, driver_memory().device));
}

// Measured with CUDA 13 on an H100, with the rounding of allocations to pages. ROCm's are taken
// to be the same.
DriverMemory driver_memory() { return {.device = 620'000'000, .host = 110'000'000}; }

int runtime::start(int local_rank) {
  int device_count = 0;
  gpu::Status status = FLUENCE_GPU_API(GetDeviceCount)(&device_count);
  if (status == FLUENCE_GPU_API(Success) && device_count == 0) {
    status = FLUENCE_GPU_API(ErrorNoDevice);
  }
  if (status != FLUENCE_GPU_API(Success)) {
    throw std::runtime_error("no GPU can be used (" + reason_for(status) +
                             "); run on a GPU node, or build with -DFLUENCE_GPU=off");
  }
  device_number = local_rank % device_count;
  adopt_device();
  check(FLUENCE_GPU_API(GetDeviceProperties)(&properties, device_number), "describing the GPU");
  check(FLUENCE_GPU_API(StreamCreateWithFlags)(&the_stream, FLUENCE_GPU_API(StreamNonBlocking)),
        "creating a stream");
  check(FLUENCE_GPU_API(EventCreateWithFlags)(
            &blocking_event,
            FLUENCE_GPU_API(EventBlockingSync) | FLUENCE_GPU_API(EventDisableTiming)),
        "creating an event");
  return device_number;
}

void runtime::stop() noexcept {
  ignore(FLUENCE_GPU_API(EventDestroy)(blocking_event));
  ignore(FLUENCE_GPU_API(StreamDestroy)(the_stream));
}

void* runtime::allocate(std::size_t bytes) {
  void* memory = nullptr;
  gpu::Status const status = FLUENCE_GPU_API(Malloc)(&memory, bytes);
  if (status == FLUENCE_GPU_API(ErrorMemoryAllocation)) {
    forget_error();
    throw std::bad_alloc();
  }
  check(status, "allocating memory");
  clear(memory, bytes);
  return memory;
}

void runtime::release(void* memory) noexcept { ignore(FLUENCE_GPU_API(Free)(memory)); }

void runtime::pin(void* memory, std::size_t bytes) {
  gpu::Status const status =
      FLUENCE_GPU_API(HostRegister)(memory, bytes, FLUENCE_GPU_API(HostRegisterDefault));
  if (status == FLUENCE_GPU_API(Success)) return;
  throw std::runtime_error("the GPU's driver cannot pin " + std::to_string(bytes / 1'000'000) +
                           " MB of host memory (" + reason_for(status) +
                           "); ask for more memory, or lower sweep.host_memory");
}

void runtime::unpin(void* memory) noexcept { ignore(FLUENCE_GPU_API(HostUnregister)(memory)); }

void runtime::copy(void* to, void const* from, std::size_t bytes) {
  queue_copy(nullptr, to, from, bytes);
  synchronize();
}

void runtime::clear(void* memory, std::size_t bytes) {
  check(FLUENCE_GPU_API(MemsetAsync)(memory, 0, bytes, the_stream), "clearing memory");
  ++submissions;
}

runtime::Stream* runtime::create_stream() {
  gpu::Stream stream = nullptr;
  check(FLUENCE_GPU_API(StreamCreateWithFlags)(&stream, FLUENCE_GPU_API(StreamNonBlocking)),
        "creating a stream");
  return reinterpret_cast<Stream*>(stream);
}

void runtime::destroy_stream(Stream* stream) noexcept {
  ignore(FLUENCE_GPU_API(StreamDestroy)(native(stream)));
}

void runtime::queue_copy(Stream* stream, void* to, void const* from, std::size_t bytes) {
  check(
      FLUENCE_GPU_API(MemcpyAsync)(to, from, bytes, FLUENCE_GPU_API(MemcpyDefault), native(stream)),
      "a copy");
  ++submissions;
}

runtime::Event* runtime::create_event() {
  NativeEvent event = nullptr;
  check(FLUENCE_GPU_API(EventCreate)(&event), "creating an event");
  return reinterpret_cast<Event*>(event);
}

void runtime::destroy_event(Event* event) noexcept {
  ignore(FLUENCE_GPU_API(EventDestroy)(native(event)));
}

void runtime::record(Event* event, Stream* stream) {
  check(FLUENCE_GPU_API(EventRecord)(native(event), native(stream)), "recording an event");
}

void runtime::wait(Stream* stream, Event* event) {
  check(FLUENCE_GPU_API(StreamWaitEvent)(native(stream), native(event), 0), "waiting for an event");
  ++submissions;
}

void runtime::await(Event* event) {
  check(FLUENCE_GPU_API(EventSynchronize)(native(event)), "a kernel");
}

bool runtime::has_happened(Event* event) {
  gpu::Status const status = FLUENCE_GPU_API(EventQuery)(native(event));
  if (status == FLUENCE_GPU_API(ErrorNotReady)) {
    ignore(status);
    return false;
  }
  check(status, "a kernel");
  return true;
}

double runtime::seconds_between(Event* first, Event* last) {
  float milliseconds = 0;
  await(last);
  check(FLUENCE_GPU_API(EventElapsedTime)(&milliseconds, native(first), native(last)),
        "reading an event");
  return 1e-3 * milliseconds;
}

}  // namespace fluence::exec
