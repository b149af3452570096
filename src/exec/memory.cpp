#include "exec/memory.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <new>
#include <stdexcept>

#include "exec/device.hpp"
#include "exec/runtime.hpp"

namespace fluence::exec {
namespace {

std::uint64_t allocations = 0;
std::size_t held_bytes = 0;
std::size_t peak_bytes = 0;

}  // namespace

Buffer::Buffer(std::size_t bytes) {
  if (bytes == 0) return;
  try {
    memory_ = {runtime::allocate(bytes), Release{bytes}};
  } catch (std::bad_alloc const&) {
    if (!is_gpu()) throw;
    throw std::runtime_error(fmt::format(
        "the GPU ({}) is out of memory: this rank has {:.0f} MB of it, and needs {:.0f} MB more; "
        "free the GPU of other work, or lower stepping.track_slots or sweep.gpu_memory",
        device_name(), 1e-6 * held_bytes, 1e-6 * bytes));
  }
  ++allocations;
  held_bytes += bytes;
  peak_bytes = std::max(peak_bytes, held_bytes);
}

void Buffer::Release::operator()(void* memory) const noexcept {
  runtime::release(memory);
  held_bytes -= bytes;
}

std::uint64_t allocation_count() { return allocations; }

std::size_t peak_buffer_bytes() { return peak_bytes; }

void clear_bytes(void* memory, std::size_t bytes) {
  if (bytes > 0) runtime::clear(memory, bytes);
}

void copy_bytes(void* to, void const* from, std::size_t bytes) {
  if (bytes > 0) runtime::copy(to, from, bytes);
}

}  // namespace fluence::exec
