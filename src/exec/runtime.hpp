#pragma once

#include <cstddef>
#include <cstdint>

/// The low-level calls of a back end, only for the rest of exec/. runtime_host.cpp and
/// runtime_gpu.cpp each implement these, and the free functions of device.hpp. Profiler ranges for
/// GPUs are in ranges_cuda.cpp and ranges_hip.cpp.
namespace fluence::exec::runtime {

/// Returns the number of the device chosen.
int start(int local_rank);
void stop() noexcept;

/// Zero-filled device memory.
void* allocate(std::size_t bytes);
void release(void* memory) noexcept;

/// Page-locks host memory, so that copies to and from it can overlap kernels.
void pin(void* memory, std::size_t bytes);
void unpin(void* memory) noexcept;

/// Copies between any two memories, after the work in the stream, and waits.
void copy(void* to, void const* from, std::size_t bytes);

/// Queues the zeroing of device memory.
void clear(void* memory, std::size_t bytes);

/// A CUDA or HIP stream. A null pointer means the main stream, in which kernels run.
struct Stream;
Stream* create_stream();
void destroy_stream(Stream* stream) noexcept;
void queue_copy(Stream* stream, void* to, void const* from, std::size_t bytes);

/// A CUDA or HIP event: a time stamp that is taken when its stream reaches it.
struct Event;
Event* create_event();
void destroy_event(Event* event) noexcept;
void record(Event* event, Stream* stream = nullptr);

/// Makes the stream's later work wait for the event, as cudaStreamWaitEvent does.
void wait(Stream* stream, Event* event);

/// Makes the host wait for the event.
void await(Event* event);

/// Whether its stream has reached the event.
bool has_happened(Event* event);

/// Waits for `last`.
double seconds_between(Event* first, Event* last);

/// Opens and closes a range that profilers show.
void push_range(char const* name);
void pop_range() noexcept;

/// Counts the operations put in the stream, so that timed ranges with none between them can share
/// an event.
inline thread_local std::uint64_t submissions = 0;

}  // namespace fluence::exec::runtime
