#pragma once

#include <cstddef>
#include <cstdint>

/// Lets the CPU threads that share a launch append to the same lists, for `exec::append`.
namespace fluence::exec::thread_team {

/// Whether a launch is running on several threads now. If not, no atomics are needed.
inline bool in_parallel = false;

/// Returns room for one item of `list` in this thread's buffer. Buffering saves an atomic operation
/// on `size` for each item, for which the threads would contend.
void* buffered_item(void* list, std::uint32_t* size, std::size_t item_bytes);

/// Moves this thread's buffered items to their lists.
void flush();

inline constexpr std::size_t buffer_bytes = 4096;  ///< of a thread, for each list

}  // namespace fluence::exec::thread_team
