#include "core/cpus.hpp"

#include <sched.h>

#include <algorithm>
#include <fstream>

#include "core/control_groups.hpp"

namespace fluence {
namespace {

int node_ranks = 1;
int ranks_on_own_cpus = 1;

/// A container may see all of a machine's CPUs, and have the time of only a few.
int cpu_quota() {
  int cpus = most_cpus;
  for (std::filesystem::path const& folder : control_groups()) {
    double time = 0;
    double period = 0;
    if (std::ifstream(folder / "cpu.max") >> time >> period) {
      cpus = static_cast<int>(std::min<double>(cpus, time / period));
    }
  }
  return cpus;
}

}  // namespace

CpuSet allowed_cpus() {
  CpuSet cpus;
  cpu_set_t mask;
  if (sched_getaffinity(0, sizeof(mask), &mask) != 0) return cpus;
  for (std::size_t cpu = 0; cpu < cpus.size(); ++cpu) cpus[cpu] = CPU_ISSET(cpu, &mask);
  return cpus;
}

void share_cpus(std::span<CpuSet const> of_ranks) {
  CpuSet const own = allowed_cpus();
  auto const overlaps = [&](CpuSet const& other) { return (own & other).any(); };
  node_ranks = static_cast<int>(of_ranks.size());
  ranks_on_own_cpus = std::max<int>(std::count_if(of_ranks.begin(), of_ranks.end(), overlaps), 1);
}

int cpu_share(int cpus) {
  return std::max(std::min(cpus / ranks_on_own_cpus, cpu_quota() / node_ranks), 1);
}

}  // namespace fluence
