#pragma once

#include <cstddef>
#include <cstdint>

/// What the CPU threads that share a launch need, beyond the launcher.
namespace fluence::exec::thread_team {

/// Whether several threads are in a launch now. A lone thread spares itself the atomics.
inline bool is_at_work = false;

/// Room for an item that belongs at the end of a list. Threads that took a ticket for each item
/// would spend their time passing the counter round, so each holds some items back.
void* hold(void* list, std::uint32_t* size, std::size_t item_bytes);

/// Adds all that this thread holds to the lists.
void hand_in();

inline constexpr std::size_t held_bytes = 4096;  ///< for each list

}  // namespace fluence::exec::thread_team
