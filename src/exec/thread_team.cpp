#include "exec/thread_team.hpp"

#include <algorithm>
#include <atomic>
#include <cstring>
#include <vector>

namespace fluence::exec::thread_team {
namespace {

struct Held {
  std::byte* list = nullptr;
  std::uint32_t* size = nullptr;
  std::size_t item_bytes = 0;
  std::uint32_t count = 0;
  alignas(128) std::byte items[held_bytes];

  void move_to_list() {
    std::uint32_t const first = std::atomic_ref(*size).fetch_add(count, std::memory_order_relaxed);
    std::memcpy(list + first * item_bytes, items, count * item_bytes);
    count = 0;
  }
};

thread_local std::vector<Held> holdings;

}  // namespace

void* hold(void* list, std::uint32_t* size, std::size_t item_bytes) {
  auto held = std::find_if(holdings.begin(), holdings.end(),
                           [&](Held const& each) { return each.size == size; });
  if (held == holdings.end()) {
    held = holdings.insert(held, {static_cast<std::byte*>(list), size, item_bytes, 0, {}});
  }
  if ((held->count + 1) * item_bytes > held_bytes) held->move_to_list();
  return held->items + held->count++ * item_bytes;
}

void hand_in() {
  for (Held& held : holdings) held.move_to_list();
  holdings.clear();
}

}  // namespace fluence::exec::thread_team
