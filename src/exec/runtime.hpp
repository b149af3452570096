#pragma once

#include <cstddef>
#include <cstdint>

/// The raw services of a back end, for the rest of exec alone. runtime_host.cpp and
/// runtime_gpu.cpp each implement these, and the plain functions of device.hpp. A GPU's ranges are
/// in ranges_cuda.cpp and ranges_hip.cpp.
namespace fluence::exec::runtime {

/// Returns the number of the device chosen.
int start(int local_rank);
void stop() noexcept;

/// Zero-filled device memory.
void* allocate(std::size_t bytes);
void release(void* memory) noexcept;

/// Lets the device copy to and from some host memory while it computes.
void pin(void* memory, std::size_t bytes);
void unpin(void* memory) noexcept;

/// Copies between any two memories, after the work in the stream, and waits.
void copy(void* to, void const* from, std::size_t bytes);

/// Queues the zeroing of device memory.
void clear(void* memory, std::size_t bytes);

/// A queue beside the one in which kernels run. The null stream is that one.
struct Stream;
Stream* create_stream();
void destroy_stream(Stream* stream) noexcept;
void queue_copy(Stream* stream, void* to, void const* from, std::size_t bytes);

/// A time stamp that is taken when the stream reaches it.
struct Event;
Event* create_event();
void destroy_event(Event* event) noexcept;
void record(Event* event, Stream* stream = nullptr);

/// Holds back a stream's later work until the event, as last recorded, has passed.
void wait(Stream* stream, Event* event);

/// Holds back the host likewise.
void await(Event* event);

/// Waits for `last`.
double seconds_between(Event* first, Event* last);

/// Opens and closes a range that profilers show.
void push_range(char const* name);
void pop_range() noexcept;

/// Counts what goes into the stream, so that ranges with nothing between them share an event.
inline std::uint64_t submissions = 0;

}  // namespace fluence::exec::runtime
