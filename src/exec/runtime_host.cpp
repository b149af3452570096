#include <algorithm>
#include <chrono>
#include <cstring>
#include <fstream>
#include <new>

#include "core/text.hpp"
#include "exec/device.hpp"
#include "exec/runtime.hpp"
#include "exec/sort.hpp"

namespace fluence::exec {
namespace {

constexpr std::align_val_t alignment{128};

}  // namespace

struct runtime::Event {
  std::chrono::steady_clock::time_point time;
};

std::string device_name() {
  std::ifstream cpuinfo("/proc/cpuinfo");
  for (std::string line; std::getline(cpuinfo, line);) {
    if (line.starts_with("model name")) return std::string(trim(line.substr(line.find(':') + 1)));
  }
  return "CPU";
}

bool is_gpu() { return false; }

void synchronize() {}

int runtime::start(int /*local_rank*/) { return 0; }

void runtime::stop() noexcept {}

void* runtime::allocate(std::size_t bytes) {
  return std::memset(::operator new(bytes, alignment), 0, bytes);
}

void runtime::release(void* memory) noexcept { ::operator delete(memory, alignment); }

void runtime::copy(void* to, void const* from, std::size_t bytes) {
  std::memcpy(to, from, bytes);
  ++submissions;
}

runtime::Event* runtime::create_event() { return new Event; }

void runtime::destroy_event(Event* event) noexcept { delete event; }

void runtime::record(Event* event) { event->time = std::chrono::steady_clock::now(); }

double runtime::seconds_between(Event* first, Event* last) {
  return std::chrono::duration<double>(last->time - first->time).count();
}

void runtime::push_range(char const* /*name*/) {}

void runtime::pop_range() noexcept {}

std::size_t PairSorter::scratch_bytes(std::uint32_t size) { return size * sizeof(std::uint64_t); }

void PairSorter::sort() {
  std::uint32_t const size = keys().size;
  auto* const order = reinterpret_cast<std::uint64_t*>(scratch_.data());
  for (std::uint32_t i = 0; i < size; ++i) order[i] = std::uint64_t{keys()[i]} << 32 | i;
  std::sort(order, order + size);
  for (std::uint32_t i = 0; i < size; ++i) {
    sorted_keys_.data()[i] = order[i] >> 32;
    sorted_values_.data()[i] = values()[static_cast<std::uint32_t>(order[i])];
  }
  ++runtime::submissions;
}

}  // namespace fluence::exec
