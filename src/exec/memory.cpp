#include "exec/memory.hpp"

#include <fmt/format.h>

#include <new>
#include <stdexcept>

#include "exec/device.hpp"
#include "exec/runtime.hpp"

namespace fluence::exec {
namespace {

std::uint64_t allocations = 0;

}  // namespace

Buffer::Buffer(std::size_t bytes) {
  if (bytes == 0) return;
  try {
    memory_.reset(runtime::allocate(bytes));
  } catch (std::bad_alloc const&) {
    throw std::runtime_error(
        fmt::format("{} has no room for another {:.1f} MB; `fluence check` gives what a run needs",
                    device_name(), 1e-6 * bytes));
  }
  ++allocations;
}

void Buffer::Release::operator()(void* memory) const noexcept { runtime::release(memory); }

std::uint64_t allocation_count() { return allocations; }

void copy_bytes(void* to, void const* from, std::size_t bytes) {
  if (bytes > 0) runtime::copy(to, from, bytes);
}

}  // namespace fluence::exec
