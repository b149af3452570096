#include <algorithm>
#include <chrono>
#include <cstring>
#include <fstream>
#include <new>

#include "core/host_memory.hpp"
#include "core/text.hpp"
#include "exec/device.hpp"
#include "exec/device_choice.hpp"
#include "exec/host_thread.hpp"
#include "exec/launch.hpp"
#include "exec/runtime.hpp"

namespace fluence::exec {
namespace {

constexpr std::align_val_t alignment{128};

/// Zeroes one page. All threads share the work, since a page is placed in the NUMA domain of the
/// thread that first touches it.
struct ClearPage {
  static constexpr std::size_t page = 4096;

  std::byte* memory;
  std::size_t bytes;

  void operator()(std::uint32_t i) const {
    std::memset(memory + i * page, 0, std::min(page, bytes - i * page));
  }
};

}  // namespace

struct runtime::Event {
  std::chrono::steady_clock::time_point time;
};

/// Copies are done at once, so a stream has no state.
struct runtime::Stream {};

std::string device_name() {
  std::ifstream cpuinfo("/proc/cpuinfo");
  for (std::string line; std::getline(cpuinfo, line);) {
    if (line.starts_with("model name")) return std::string(trim(line.substr(line.find(':') + 1)));
  }
  return "CPU";
}

bool is_gpu() { return false; }

void synchronize() {}

void synchronize_asleep() {}

void adopt_device() {}

void choose_device(int /*local_rank*/) noexcept {}

std::string device_identity() { return "host"; }

std::size_t memory_share(int local_ranks) { return available_host_bytes() / local_ranks; }

DriverMemory driver_memory() { return {}; }

int runtime::start(int /*local_rank*/) { return 0; }

void runtime::stop() noexcept {}

void* runtime::allocate(std::size_t bytes) {
  require_host_bytes(bytes, "an array");
  void* const memory = ::operator new(bytes, alignment);
  clear(memory, bytes);
  return memory;
}

void runtime::release(void* memory) noexcept { ::operator delete(memory, alignment); }

void runtime::pin(void* /*memory*/, std::size_t /*bytes*/) {}

void runtime::unpin(void* /*memory*/) noexcept {}

void runtime::copy(void* to, void const* from, std::size_t bytes) {
  std::memcpy(to, from, bytes);
  ++submissions;
}

void runtime::clear(void* memory, std::size_t bytes) {
  if (threads() > 1) {
    launch("clear", bytes / ClearPage::page + 1, ClearPage{static_cast<std::byte*>(memory), bytes});
  } else {
    std::memset(memory, 0, bytes);
    ++submissions;
  }
}

runtime::Stream* runtime::create_stream() { return new Stream; }

void runtime::destroy_stream(Stream* stream) noexcept { delete stream; }

void runtime::queue_copy(Stream* /*stream*/, void* to, void const* from, std::size_t bytes) {
  copy(to, from, bytes);
}

runtime::Event* runtime::create_event() { return new Event; }

void runtime::destroy_event(Event* event) noexcept { delete event; }

void runtime::record(Event* event, Stream* /*stream*/) {
  event->time = std::chrono::steady_clock::now();
}

void runtime::wait(Stream* /*stream*/, Event* /*event*/) {}

void runtime::await(Event* /*event*/) {}

bool runtime::has_happened(Event* /*event*/) { return true; }

double runtime::seconds_between(Event* first, Event* last) {
  return std::chrono::duration<double>(last->time - first->time).count();
}

void runtime::push_range(char const* /*name*/) {}

void runtime::pop_range() noexcept {}

}  // namespace fluence::exec
