#include "exec/thread_team.hpp"

#include <algorithm>
#include <atomic>
#include <cstring>
#include <vector>

namespace fluence::exec::thread_team {
namespace {

struct AppendBuffer {
  std::byte* list = nullptr;
  std::uint32_t* size = nullptr;
  std::size_t item_bytes = 0;
  std::uint32_t count = 0;
  alignas(128) std::byte items[buffer_bytes];

  void move_to_list() {
    std::uint32_t const first = std::atomic_ref(*size).fetch_add(count, std::memory_order_relaxed);
    std::memcpy(list + first * item_bytes, items, count * item_bytes);
    count = 0;
  }
};

thread_local std::vector<AppendBuffer> buffers;

}  // namespace

void* buffered_item(void* list, std::uint32_t* size, std::size_t item_bytes) {
  auto buffer = std::find_if(buffers.begin(), buffers.end(),
                             [&](AppendBuffer const& each) { return each.size == size; });
  if (buffer == buffers.end()) {
    buffer = buffers.insert(buffer, {static_cast<std::byte*>(list), size, item_bytes, 0, {}});
  }
  if ((buffer->count + 1) * item_bytes > buffer_bytes) buffer->move_to_list();
  return buffer->items + buffer->count++ * item_bytes;
}

void flush() {
  for (AppendBuffer& buffer : buffers) buffer.move_to_list();
  buffers.clear();
}

}  // namespace fluence::exec::thread_team
