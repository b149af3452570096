#include "core/threads.hpp"

#include <algorithm>
#include <atomic>
#include <future>
#include <vector>

#include "core/cpus.hpp"

namespace fluence {

void on_host_threads(std::size_t count, std::function<void(std::size_t)> const& work) {
  std::size_t const cores = count > 1 ? cpu_share() : 1;  // which reads files
  constexpr std::size_t most = 16;                        // each has working memory of its own

  std::atomic<std::size_t> next = 0;
  auto const take_turns = [&] {
    for (std::size_t i = next++; i < count; i = next++) work(i);
  };
  std::vector<std::future<void>> others;
  while (others.size() + 1 < std::min({cores, count, most})) {
    // If the system gives no more threads, this one does the work.
    others.push_back(std::async(std::launch::async | std::launch::deferred, take_turns));
  }
  take_turns();
  for (std::future<void>& other : others) other.get();
}

}  // namespace fluence
