#include "core/pages.hpp"

#include <sys/mman.h>

#include <algorithm>
#include <memory>

#include "core/threads.hpp"

namespace fluence {

void touch_pages(void* memory, std::size_t bytes) {
  constexpr std::size_t page = 4096;
  constexpr std::size_t share = std::size_t{1} << 24;
  if (std::align(page, page, memory, bytes) == nullptr) return;
  madvise(memory, bytes / page * page, MADV_HUGEPAGE);
  on_host_threads((bytes + share - 1) / share, [&](std::size_t i) {
    for (std::size_t at = i * share; at < std::min(bytes, (i + 1) * share); at += page) {
      static_cast<std::byte*>(memory)[at] = std::byte{0};
    }
  });
}

}  // namespace fluence
