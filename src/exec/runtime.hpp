#pragma once

#include <cstddef>
#include <cstdint>

/// The raw services of a back end, for the rest of exec alone. runtime_host.cpp and
/// runtime_cuda.cpp each implement these, and the plain functions of device.hpp and sort.hpp.
namespace fluence::exec::runtime {

/// Returns the number of the device chosen.
int start(int local_rank);
void stop() noexcept;

/// Zero-filled device memory.
void* allocate(std::size_t bytes);
void release(void* memory) noexcept;

/// Copies between any two memories, after the work in the stream, and waits.
void copy(void* to, void const* from, std::size_t bytes);

/// A time stamp that is taken when the stream reaches it.
struct Event;
Event* create_event();
void destroy_event(Event* event) noexcept;
void record(Event* event);

/// Waits for `last`.
double seconds_between(Event* first, Event* last);

/// Opens and closes a range that profilers show.
void push_range(char const* name);
void pop_range() noexcept;

/// Counts what goes into the stream, so that ranges with nothing between them share an event.
inline std::uint64_t submissions = 0;

}  // namespace fluence::exec::runtime
