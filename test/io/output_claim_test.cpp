#include "io/output_claim.hpp"

#include <sys/wait.h>
#include <unistd.h>

#include <atomic>
#include <barrier>
#include <csignal>
#include <fstream>
#include <optional>

#include "io/claim_owner.hpp"
#include "support/catch.hpp"
#include "support/files.hpp"

namespace fluence::test {
namespace {

namespace fs = std::filesystem;
using namespace std::chrono_literals;
using io::ClaimOwner;
using io::Liveness;

constexpr io::Heartbeat short_watch{.watch = 1ms};

ClaimOwner owner_on_another_node() {
  ClaimOwner owner = ClaimOwner::this_process();
  owner.host = "node12";
  owner.boot = "another";
  owner.pid = 4711;
  owner.job = "880";
  return owner;
}

struct ClaimedFolder : Scratch {
  fs::path file = path() / "a.h5";

  /// Makes the claim that is there, or else a new one, that of `owner`, last renewed `age` ago.
  void plant(ClaimOwner const& owner, std::chrono::seconds age) const {
    fs::create_directory(path() / "a.h5.claim");
    fs::directory_iterator const present(path() / "a.h5.claim");
    fs::path const record =
        present != fs::directory_iterator() ? present->path() : path() / "a.h5.claim/owner-0";
    std::ofstream(record) << owner.record();
    fs::last_write_time(record, fs::file_time_type::clock::now() - age);
  }

  /// Why a claim is refused; empty if it is not.
  static std::string refusal(std::vector<fs::path> const& files,
                             io::Heartbeat heartbeat = short_watch) {
    try {
      io::OutputClaim const claim(files, heartbeat);
      return {};
    } catch (io::OutputInUse const& fault) {
      return fault.what();
    }
  }
};

}  // namespace

TEST_CASE("A claim keeps out every spelling of its files, and leaves nothing behind") {
  ClaimedFolder const folder;
  Scratch const links;
  fs::create_symlink(folder.file, links.path() / "dangling.h5");
  fs::create_directory_symlink(folder.path(), links.path() / "folder");
  {
    io::OutputClaim const claim({folder.file, links.path() / "dangling.h5"});
    for (fs::path const& same : {folder.path() / "./a.h5", fs::relative(folder.file),
                                 links.path() / "dangling.h5", links.path() / "folder/a.h5"}) {
      CHECK_THAT(folder.refusal({folder.path() / "b.h5", same}),
                 mentions("process " + std::to_string(getpid())));
    }
    CHECK(folder.refusal({folder.path() / "b.h5"}).empty());
    CHECK(claim.renew());
  }
  CHECK(fs::is_empty(folder.path()));
}

TEST_CASE("A killed owner blocks nobody on its host, even before it is collected") {
  ClaimedFolder const folder;
  pid_t const child = fork();
  if (child == 0) {
    io::OutputClaim const claim({folder.file});
    raise(SIGSTOP);
    _exit(0);
  }
  siginfo_t ignored{};
  waitid(P_PID, child, &ignored, WSTOPPED);
  CHECK_THAT(folder.refusal({folder.file}), mentions(std::to_string(child)));
  kill(child, SIGKILL);
  waitid(P_PID, child, &ignored, WEXITED | WNOWAIT);
  CHECK(folder.refusal({folder.file}).empty());
  waitpid(child, nullptr, 0);
  CHECK(fs::is_empty(folder.path()));
}

TEST_CASE("An owner is dead only on evidence") {
  ClaimOwner self = ClaimOwner::this_process();
  auto const changed = [&](auto change, std::int64_t silence = 0) {
    ClaimOwner owner = ClaimOwner::from_record(self.record());
    change(owner);
    return owner.seen_from(self, silence);
  };
  constexpr std::int64_t years = 1'000'000'000;
  CHECK(changed([](ClaimOwner&) {}, years) == Liveness::alive);
  CHECK(changed([](ClaimOwner& reused) { reused.process_start += "0"; }) == Liveness::dead);
  CHECK(changed([](ClaimOwner& rebooted) { rebooted.boot = "x"; }, years) == Liveness::dead);
  CHECK(changed([](ClaimOwner& namesake) { namesake.boot = "x"; }) == Liveness::unknown);
  CHECK(changed([](ClaimOwner& contained) {
          contained.namespaces = "x";
          contained.process_start += "0";
        }) == Liveness::unknown);
  CHECK(ClaimOwner::from_record("\xff=\n=pid").seen_from(self, 0) == Liveness::unknown);

  ClaimOwner const step = owner_on_another_node();
  self.job = step.job;
  CHECK(step.seen_from(self, 0) == Liveness::unknown);
  ++self.requeues;
  CHECK(step.seen_from(self, 0) == Liveness::dead);
  self.cluster += "x";
  CHECK(step.seen_from(self, 0) == Liveness::unknown);
}

TEST_CASE("An owner in another container is dead once its lock is free") {
  ClaimedFolder const folder;
  ClaimOwner owner = ClaimOwner::this_process();
  owner.host = owner.namespaces = "container";
  owner.holds_lock = true;
  {
    io::OutputClaim const live({folder.file});
    folder.plant(owner, 0s);
    CHECK(!folder.refusal({folder.file}).empty());
  }
  folder.plant(owner, 0s);
  CHECK(folder.refusal({folder.file}).empty());
  owner.holds_lock = false;
  folder.plant(owner, 0s);
  CHECK(!folder.refusal({folder.file}).empty());
}

TEST_CASE("A claim from another node lapses within two minutes") {
  STATIC_REQUIRE(io::Heartbeat().lease + io::Heartbeat().watch < 120s);
  ClaimedFolder const folder;
  folder.plant(owner_on_another_node(), 60s);
  CHECK_THAT(folder.refusal({folder.file}), mentions("process 4711 on node12, Slurm job 880"));
  for (auto const age : {100s, -3600s}) {
    folder.plant(owner_on_another_node(), age);
    CHECK(folder.refusal({folder.file}).empty());
    CHECK(fs::is_empty(folder.path()));
  }
}

TEST_CASE("An owner whose heartbeat only seems old keeps its claim") {
  ClaimedFolder const folder;
  io::OutputClaim const claim({folder.file}, {.interval = 20ms});
  folder.plant(owner_on_another_node(), 0s);
  CHECK_THAT(folder.refusal({folder.file}, {.lease = 0s, .watch = 60s}), mentions("node12"));
  CHECK(claim.renew());
}

TEST_CASE("An owner that has lost its claim knows it, and leaves the new one alone") {
  ClaimedFolder const folder;
  std::optional<io::OutputClaim> first;
  first.emplace(std::vector{folder.file}, io::Heartbeat{.interval = 1h});
  folder.plant(owner_on_another_node(), 100s);
  io::OutputClaim const second({folder.file}, short_watch);
  CHECK(!first->renew());
  first.reset();
  CHECK(second.renew());
}

TEST_CASE("Of many that find one stale claim, exactly one takes it") {
  ClaimedFolder const folder;
  ClaimOwner dead = ClaimOwner::this_process();
  dead.process_start += "0";
  constexpr int rivals = 6;
  for (int round = 0; round < 20; ++round) {
    folder.plant(dead, 0s);
    std::atomic<int> winners = 0;
    std::barrier together(rivals);
    std::vector<std::jthread> threads(rivals);
    for (std::jthread& thread : threads) {
      thread = std::jthread([&] {
        std::optional<io::OutputClaim> claim;
        together.arrive_and_wait();
        try {
          claim.emplace(std::vector{folder.file, folder.path() / "a.checkpoint"});
        } catch (io::OutputInUse const&) {
          claim.reset();
        }
        together.arrive_and_wait();
        if (claim) ++winners;
      });
    }
    threads.clear();
    CHECK(winners == 1);
    CHECK(fs::is_empty(folder.path()));
  }
}

TEST_CASE("A user's own files under a claim's name are kept") {
  ClaimedFolder const folder;
  fs::create_directory(folder.path() / "a.h5.claim");
  fs::path const own = folder.write("a.h5.claim/notes", "mine");
  CHECK_THAT(folder.refusal({folder.file}), mentions("in the way"));
  CHECK(fs::exists(own));
}

}  // namespace fluence::test
