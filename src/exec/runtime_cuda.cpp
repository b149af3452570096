#include <nvtx3/nvToolsExt.h>

#include <algorithm>
#include <stdexcept>
#include <string>

#include "exec/cuda.hpp"
#include "exec/device.hpp"
#include "exec/runtime.hpp"

namespace fluence::exec {
namespace {

cudaStream_t the_stream = nullptr;
cudaDeviceProp properties;
int device_count = 0;
int device_number = 0;

nvtxDomainHandle_t domain() {
  static nvtxDomainHandle_t const handle = nvtxDomainCreateA("fluence");
  return handle;
}

cudaEvent_t native(runtime::Event* event) { return reinterpret_cast<cudaEvent_t>(event); }

cudaStream_t native(runtime::Stream* stream) {
  return stream != nullptr ? reinterpret_cast<cudaStream_t>(stream) : the_stream;
}

}  // namespace

using cuda::check;

cudaStream_t cuda::stream() { return the_stream; }

unsigned cuda::resident_threads() {
  return properties.multiProcessorCount * properties.maxThreadsPerMultiProcessor;
}

unsigned cuda::sparse_warps() { return 4 * properties.multiProcessorCount; }

void cuda::check(cudaError_t status, char const* what) {
  if (status == cudaSuccess) return;
  throw std::runtime_error(std::string("CUDA failed in ") + what + ": " +
                           cudaGetErrorString(status));
}

std::string device_name() { return properties.name; }

bool is_gpu() { return true; }

void synchronize() { check(cudaStreamSynchronize(the_stream), "a kernel"); }

std::size_t memory_share(int local_ranks) {
  std::size_t free = 0;
  std::size_t total = 0;
  check(cudaMemGetInfo(&free, &total), "asking for the free memory");
  int const sharers = (local_ranks - device_number + device_count - 1) / device_count;
  std::size_t const share = total / sharers;
  return std::min(free, share - std::min(share, driver_memory().device));
}

// Measured with CUDA 13 on an H100, with the rounding of allocations to pages.
DriverMemory driver_memory() { return {.device = 620'000'000, .host = 110'000'000}; }

int runtime::start(int local_rank) {
  if (cudaError_t const status = cudaGetDeviceCount(&device_count); status != cudaSuccess) {
    throw std::runtime_error(std::string("no GPU can be used (") + cudaGetErrorString(status) +
                             "); run on a GPU node, or build with -DFLUENCE_GPU=off");
  }
  device_number = local_rank % device_count;
  check(cudaSetDevice(device_number), "choosing the GPU");
  check(cudaGetDeviceProperties(&properties, device_number), "describing the GPU");
  check(cudaStreamCreateWithFlags(&the_stream, cudaStreamNonBlocking), "creating a stream");
  return device_number;
}

void runtime::stop() noexcept { cudaStreamDestroy(the_stream); }

void* runtime::allocate(std::size_t bytes) {
  void* memory = nullptr;
  cudaError_t const status = cudaMalloc(&memory, bytes);
  if (status == cudaErrorMemoryAllocation) throw std::bad_alloc();
  check(status, "allocating memory");
  clear(memory, bytes);
  return memory;
}

void runtime::release(void* memory) noexcept { cudaFree(memory); }

void runtime::pin(void* memory, std::size_t bytes) {
  check(cudaHostRegister(memory, bytes, cudaHostRegisterDefault), "pinning host memory");
}

void runtime::unpin(void* memory) noexcept { cudaHostUnregister(memory); }

void runtime::copy(void* to, void const* from, std::size_t bytes) {
  queue_copy(nullptr, to, from, bytes);
  synchronize();
}

void runtime::clear(void* memory, std::size_t bytes) {
  check(cudaMemsetAsync(memory, 0, bytes, the_stream), "clearing memory");
  ++submissions;
}

runtime::Stream* runtime::create_stream() {
  cudaStream_t stream = nullptr;
  check(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking), "creating a stream");
  return reinterpret_cast<Stream*>(stream);
}

void runtime::destroy_stream(Stream* stream) noexcept { cudaStreamDestroy(native(stream)); }

void runtime::queue_copy(Stream* stream, void* to, void const* from, std::size_t bytes) {
  check(cudaMemcpyAsync(to, from, bytes, cudaMemcpyDefault, native(stream)), "a copy");
  ++submissions;
}

runtime::Event* runtime::create_event() {
  cudaEvent_t event = nullptr;
  check(cudaEventCreate(&event), "creating an event");
  return reinterpret_cast<Event*>(event);
}

void runtime::destroy_event(Event* event) noexcept { cudaEventDestroy(native(event)); }

void runtime::record(Event* event, Stream* stream) {
  check(cudaEventRecord(native(event), native(stream)), "recording an event");
}

void runtime::wait(Stream* stream, Event* event) {
  check(cudaStreamWaitEvent(native(stream), native(event)), "waiting for an event");
  ++submissions;
}

void runtime::await(Event* event) { check(cudaEventSynchronize(native(event)), "a kernel"); }

double runtime::seconds_between(Event* first, Event* last) {
  float milliseconds = 0;
  await(last);
  check(cudaEventElapsedTime(&milliseconds, native(first), native(last)), "reading an event");
  return 1e-3 * milliseconds;
}

void runtime::push_range(char const* name) {
  nvtxEventAttributes_t attributes{};
  attributes.version = NVTX_VERSION;
  attributes.size = NVTX_EVENT_ATTRIB_STRUCT_SIZE;
  attributes.messageType = NVTX_MESSAGE_TYPE_ASCII;
  attributes.message.ascii = name;
  nvtxDomainRangePushEx(domain(), &attributes);
}

void runtime::pop_range() noexcept { nvtxDomainRangePop(domain()); }

}  // namespace fluence::exec
