#include "core/host_memory.hpp"

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <optional>
#include <string>

#include "core/control_groups.hpp"

namespace fluence {
namespace {

constexpr std::size_t unknown = std::size_t{1} << 60;

/// The number that follows a word in a file; with no word, the number that starts it.
std::optional<std::size_t> number_in(std::filesystem::path const& path, std::string const& key) {
  std::ifstream file(path);
  for (std::string word; word != key && file >> word;) continue;
  std::size_t value = 0;
  return file >> value ? std::optional(value) : std::nullopt;
}

std::size_t room_in_control_groups() {
  std::size_t room = unknown;
  for (std::filesystem::path const& folder : control_groups()) {
    std::size_t const limit = number_in(folder / "memory.max", "").value_or(unknown);
    std::size_t const used = number_in(folder / "memory.stat", "anon").value_or(0);
    room = std::min(room, limit - std::min(limit, used));
  }
  return room;
}

}  // namespace

std::size_t resident_host_bytes() {
  return 1024 * number_in("/proc/self/status", "VmRSS:").value_or(0);
}

std::size_t peak_host_bytes() {
  return 1024 * number_in("/proc/self/status", "VmHWM:").value_or(resident_host_bytes() / 1024);
}

std::size_t available_host_bytes() {
  return std::min(1024 * number_in("/proc/meminfo", "MemAvailable:").value_or(unknown / 1024),
                  room_in_control_groups());
}

}  // namespace fluence
