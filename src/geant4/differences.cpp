#include "geant4/differences.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <atomic>
#include <mutex>
#include <utility>

#include "geant4/offload.hpp"

namespace fluence::geant4 {
namespace {

/// What `differences()` returns, on any thread.
struct Reported {
  std::mutex mutex;
  Differences all;
  std::string at_start;
  std::atomic<int> runs = 0;
};

Reported& reported() {
  static Reported only;
  return only;
}

}  // namespace

std::string Differences::text() const {
  constexpr std::size_t most_listed = 20;
  std::string lines;
  for (auto const& [cause, names] : names_) {
    std::size_t const listed = std::min(names.size(), most_listed);
    auto const end = std::next(names.begin(), static_cast<std::ptrdiff_t>(listed));
    lines += fmt::format("{}: {}", cause, fmt::join(names.begin(), end, ", "));
    if (listed < names.size()) lines += fmt::format(" and {} more", names.size() - listed);
    lines += '\n';
  }
  return lines;
}

void report_differences(Differences const& differences) {
  std::lock_guard const lock(reported().mutex);
  ++reported().runs;
  reported().all = differences;
  std::string const text = differences.text();
  if (std::exchange(reported().at_start, text) == text || text.empty()) return;
  G4Exception("Fluence", "Differences", JustWarning, text.c_str());
}

void report_difference(char const* cause, char const* name) {
  thread_local std::pair<int, char const*> latest;  // since every track may report the same
  std::pair const now{reported().runs.load(), name};
  if (std::exchange(latest, now) == now) return;
  std::lock_guard const lock(reported().mutex);
  if (!reported().all.add(cause, name)) return;
  G4Exception("Fluence", "Differences", JustWarning, fmt::format("{}: {}", cause, name).c_str());
}

std::string differences() {
  std::lock_guard const lock(reported().mutex);
  return reported().all.text();
}

}  // namespace fluence::geant4
