#include "core/host_memory.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <fstream>
#include <optional>
#include <stdexcept>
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

/// What a version of control groups calls the limit on memory, and the part that it cannot free.
struct MemoryController {
  char const* name;
  char const* limit;
  char const* used;
};

std::size_t room_under(MemoryController const& controller, std::filesystem::path const& root) {
  std::size_t room = unknown;
  for (std::filesystem::path const& folder : control_groups(controller.name, root)) {
    std::size_t const limit = number_in(folder / controller.limit, "").value_or(unknown);
    std::size_t const used = number_in(folder / "memory.stat", controller.used).value_or(0);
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

std::size_t available_host_bytes(std::filesystem::path const& root) {
  return std::min(
      {1024 * number_in(root / "proc/meminfo", "MemAvailable:").value_or(unknown / 1024),
       room_under({"", "memory.max", "anon"}, root),
       room_under({"memory", "memory.limit_in_bytes", "total_rss"}, root)});
}

void require_host_bytes(std::size_t bytes, char const* purpose) {
  constexpr std::size_t too_few_to_ask = std::size_t{1} << 24;
  if (bytes < too_few_to_ask) return;
  std::size_t const free =
      available_host_bytes() + 1024 * number_in("/proc/meminfo", "SwapFree:").value_or(0);
  if (bytes <= free) return;
  throw std::runtime_error(
      fmt::format("the host is out of memory: it has {:.0f} MB left, and needs {:.0f} MB for {}; "
                  "ask for more, or put fewer ranks on a node",
                  1e-6 * free, 1e-6 * bytes, purpose));
}

}  // namespace fluence
