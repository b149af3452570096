#include "core/host_memory.hpp"

#include "support/catch.hpp"
#include "support/files.hpp"

namespace fluence::test {

TEST_CASE("Free memory is the least that the node and the job's control groups leave") {
  Scratch const root;
  std::filesystem::create_directories(root.path() / "proc/self");
  root.write("proc/meminfo", "MemTotal: 900 kB\nMemAvailable: 800 kB\n");
  CHECK(available_host_bytes(root.path()) == 800 * 1024UL);

  std::filesystem::create_directories(root.path() / "sys/fs/cgroup/job/step");
  root.write("proc/self/cgroup", "0::/job/step\n");
  root.write("sys/fs/cgroup/job/step/memory.max", "max\n");
  root.write("sys/fs/cgroup/job/memory.max", "5000\n");
  root.write("sys/fs/cgroup/job/memory.stat", "anon 1000\nfile 3000\n");
  CHECK(available_host_bytes(root.path()) == 4000);

  std::filesystem::create_directories(root.path() / "sys/fs/cgroup/memory/job");
  root.write("proc/self/cgroup", "5:cpuset:/other\n4:memory:/job\n0::/\n");
  root.write("sys/fs/cgroup/memory/memory.limit_in_bytes", "9223372036854771712\n");
  root.write("sys/fs/cgroup/memory/job/memory.limit_in_bytes", "7000\n");
  root.write("sys/fs/cgroup/memory/job/memory.stat", "rss 1\ntotal_cache 9\ntotal_rss 2000\n");
  CHECK(available_host_bytes(root.path()) == 5000);
}

}  // namespace fluence::test
