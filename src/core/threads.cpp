#include "core/threads.hpp"

#include <sched.h>

#include <algorithm>
#include <atomic>
#include <future>
#include <vector>

namespace fluence {

void on_host_threads(std::size_t count, std::function<void(std::size_t)> const& work) {
  // mpirun and srun bind a rank to its own cores, which are fewer than the machine's.
  cpu_set_t allowed;
  std::size_t const cores =
      sched_getaffinity(0, sizeof(allowed), &allowed) == 0 ? CPU_COUNT(&allowed) : 1;
  constexpr std::size_t most = 16;  // each has working memory of its own

  std::atomic<std::size_t> next = 0;
  auto const take_turns = [&] {
    for (std::size_t i = next++; i < count; i = next++) work(i);
  };
  std::vector<std::future<void>> others;
  while (others.size() + 1 < std::min({cores, count, most})) {
    others.push_back(std::async(std::launch::async, take_turns));
  }
  take_turns();
  for (std::future<void>& other : others) other.get();
}

}  // namespace fluence
