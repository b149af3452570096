#include <bit>
#include <cmath>

#include "app/cued_program.hpp"

namespace fluence::test {
namespace {

/// A problem that is run in stages to in.h5, and straight through to straight.h5.
class Stages : public CuedProgram {
 public:
  Exit finish(std::string const& options, int ranks = 1) const {
    std::string const arguments = "run in.toml -o in.h5 " + options;
    Exit const exit = ranks == 1 ? run(arguments) : run_on(ranks, arguments);
    REQUIRE_THAT(exit.out + exit.err, mentions("Results are in"));
    return exit;
  }

  void interrupt(std::string const& options, int checkpoint = 1) const {
    cue("after_checkpoint", checkpoint, "kill -TERM $PPID");
    REQUIRE(run("run in.toml -o in.h5 --set 'checkpoint.interval=0 s' " + options).status == 3);
    forget_cues();
  }

  /// Expects this status and message from a restart, which changes no file.
  void check_untouched(std::string const& options, int status, std::string const& words) const {
    std::string const before = stored_bytes();
    Exit const exit = run("run in.toml -o in.h5 --restart " + options);
    CAPTURE(options);
    CHECK(exit.status == status);
    CHECK_THAT(status == 0 ? exit.out : exit.err, mentions(words));
    CHECK((stored_bytes() == before));
  }

  /// Compares the datasets under these paths with those of a straight run.
  void check_against_straight(std::string const& options, std::vector<std::string> const& starts,
                              double tolerance = 0) const {
    REQUIRE(run("run in.toml -o straight.h5 " + options).status == 0);
    auto staged = read_results(path() / "in.h5");
    int compared = 0;
    for (auto const& [name, item] : read_results(path() / "straight.h5")) {
      std::string const& path = name;
      if (std::ranges::none_of(starts,
                               [&](auto const& start) { return path.starts_with(start); })) {
        continue;
      }
      CAPTURE(path);
      CHECK(staged[path].texts == item.texts);
      CHECK(std::ranges::equal(staged[path].numbers, item.numbers, [&](double a, double b) {
        return std::bit_cast<std::uint64_t>(a) == std::bit_cast<std::uint64_t>(b) ||
               std::abs(a - b) < tolerance * std::abs(b);
      }));
      ++compared;
    }
    CHECK(compared >= 8);
  }

  double restarts() const {
    return read_results(path() / "in.h5")["provenance/restarts"].numbers.at(0);
  }

 private:
  std::string stored_bytes() const {
    return StoredRuns::bytes_of(path() / "in.h5") + StoredRuns::bytes_of(path() / "in.checkpoint");
  }
};

class ShowerStages : public Stages {
 public:
  ShowerStages() {
    score_everything("3 MeV");
    edit("in.toml", "[run]", "[run]\nprimaries_per_event = 3");
  }

  void check_bits(int events) const {
    check_against_straight(fmt::format("--set run.events={}", events),
                           {"tallies/", "counters/", "source/", "failures/"});
  }
};

class SlabStages : public Stages {
 public:
  explicit SlabStages(std::string const& steps) {
    write("in.toml", R"(solver = "radiation"
mesh.box = { zones = [8, 1, 1], size = "0.3 0.1 0.1 cm" }
angles.order = 2
material = { absorption = "3 / T", heat_capacity = 0.03, temperature = "0.1 keV" }
boundary = { default = "reflecting", "x-" = { temperature = "0.5 + 10 * t" }, "x+" = "vacuum" }
convergence.tolerance = 1e-10
output.snapshots = "0.01 ns"
checkpoint.keep = true
[time]
end = "0.025 ns"
method = "euler"
)" + steps);
  }

  void check_fields(std::string const& options) const {
    check_against_straight(options,
                           {"zones/", "snapshots/", "initial/", "history/time", "history/step",
                            "history/material_energy", "history/inflow_energy"},
                           1e-7);
  }
};

}  // namespace

TEST_CASE("A finished run is extended to the bits of a straight one, on any ranks") {
  ShowerStages const stages;
  stages.edit("in.toml", "bins = 4", "bins = 1400");  // so large that it has fewer batches
  stages.finish("--set run.events=1");
  stages.finish("--restart --set run.events=5", 2);
  stages.check_bits(5);
  stages.finish("--restart --set run.events=350", 3);  // past the most batches
  stages.finish("--restart --set run.events=400");
  stages.check_bits(400);
  CHECK(read_results(stages.path() / "in.h5")["tallies/spectra/leakage/batches"].numbers.at(0) <
        1024);
  CHECK(stages.restarts() == 3);
  CHECK(stages.count_files(".checkpoint") == 0);
}

TEST_CASE("A run of weighted events from a file is extended to the same bits") {
  ShowerStages const stages;
  stages.write("events", photon_events({2, 2, 2, -1, 0.5, 7, 2, 3, 1, 1e9}));
  stages.edit("in.toml", "[source]", "[[source]]\nfile = \"events\"\n[[source]]");
  stages.finish("--set run.events=3");
  stages.finish("--restart --set run.events=9", 2);
  stages.check_bits(9);
  stages.check_untouched("", 2, "far greater weights");
}

TEST_CASE("An extended run keeps its failed tracks") {
  Stages const stages;
  stages.write("testem3.gdml", stack_of_films());
  stages.finish("");
  stages.finish("--restart --set run.events=8", 2);
  stages.check_against_straight("--set run.events=8", {"failures/", "counters/"});
  CHECK(read_results(stages.path() / "in.h5")["failures/primary"].numbers.size() == 16);
}

TEST_CASE("An interrupted run takes more events, and an interrupted extension loses nothing") {
  ShowerStages const stages;
  stages.interrupt("--set run.events=20");
  stages.check_untouched("--set run.events=19", 2, "run.events was 20 and is now 19");
  stages.finish("--restart --set run.events=30", 2);
  stages.check_bits(30);

  std::string const finished = StoredRuns::bytes_of(stages.path() / "in.h5");
  stages.cue("in_checkpoint", 1, "kill -KILL $PPID");
  CHECK(stages.run("run in.toml -o in.h5 --restart --set run.events=60").status != 0);
  stages.interrupt("--restart --set run.events=60");
  CHECK((StoredRuns::bytes_of(stages.path() / "in.h5") == finished));
  stages.finish("--restart --set run.events=70", 2);
  stages.check_bits(70);
}

TEST_CASE("The tasks of an array are extended in place, and still merge") {
  Program const program;
  for (char const* options : {"--task 0", "--task 1", "--task 1 --restart --set run.events=7"}) {
    REQUIRE(program.run(std::string("run in.toml ") + options).status == 0);
  }
  REQUIRE(program.run("merge in-task*.h5 -o all.h5").status == 0);
  CHECK(read_results(program.path() / "all.h5")["counters/events"].numbers.at(0) == 5 + 7);
}

TEST_CASE("A checkpoint of format 1 takes more events") {
  StoredRuns const runs;
  REQUIRE(runs.run("run transport.toml --restart --set run.events=40").status == 0);
  auto results = read_results(runs.path() / "transport.h5");
  REQUIRE(runs.run("run transport.toml -o straight.h5 --set run.events=40").status == 0);
  auto straight = read_results(runs.path() / "straight.h5");
  // Each block holds its showers whole, so these do not depend on the rounding of the build.
  for (char const* name : {"tallies/events/iron/energy_deposit", "tallies/energy/deposited",
                           "tallies/materials/energy_deposit_error", "counters/primaries"}) {
    CAPTURE(name);
    REQUIRE(!straight[name].numbers.empty());
    CHECK(std::ranges::equal(results[name].numbers, straight[name].numbers,
                             [](double a, double b) { return std::abs(a - b) < 1e-6; }));
  }
}

TEST_CASE("A result that cannot be extended is left alone") {
  Stages const stages;
  stages.finish("");
  stages.check_untouched("", 0, "already finished");
  CHECK_THAT(stages.run_on(2, "run in.toml --restart").out,
             mentions("already finished") && !mentions("status 1") && !mentions("status 2"));
  stages.check_untouched("--set run.events=4", 2, "run.events was 5 and is now 4");
  stages.check_untouched("--set run.events=9 --set run.seed=2", 2, "run.seed was 1 and is now 2");

  std::string bytes = StoredRuns::bytes_of(stages.path() / "in.h5");
  stages.write("one.h5", bytes);
  stages.write("in.h5", bytes.substr(0, bytes.size() - 9));
  stages.check_untouched("--set run.events=9", 2, "truncated");

  stages.finish("--set checkpoint.keep=false --set run.seed=2");
  stages.check_untouched("--set run.events=9 --set run.seed=2", 2, "checkpoint.keep = false");
  std::filesystem::rename(stages.path() / "in.h5", stages.path() / "two.h5");
  REQUIRE(stages.run("merge one.h5 two.h5 -o in.h5").status == 0);
  stages.check_untouched("--set run.events=99", 2, "merged");

  StoredRuns const runs;
  std::filesystem::remove(runs.path() / "transport.checkpoint");
  Exit const exit = runs.run("run transport.toml --restart --set run.events=40");
  CHECK(exit.status == 2);
  CHECK_THAT(exit.err, mentions("transport.h5") && mentions("format 1"));
  CHECK(runs.has_kept("transport.h5"));
}

TEST_CASE("A finished radiation run goes on to a later time, as if it had not stopped") {
  // The first end cuts a step short. In the last case, it also limits the step that follows.
  std::string const steps =
      GENERATE("step = \"0.01 ns\"", "initial_step = \"0.001 ns\"\nmax_change = 0.5",
               "initial_step = \"0.04 ns\"\nmax_change = 10");
  CAPTURE(steps);
  SlabStages const stages(steps);
  stages.finish("");
  stages.check_untouched("", 0, "already finished");
  stages.finish("--restart --set 'time.end=40 ps'", 2);
  std::string const later = "--set 'time.end=0.1 ns' --set 'output.snapshots=0.01 0.09 ns'";
  stages.finish("--restart --set checkpoint.keep=false " + later);
  CHECK(stages.count_files(".checkpoint") == 0);
  stages.check_fields(later);
  CHECK(stages.restarts() == 2);
}

TEST_CASE("Steps that control their error are extended likewise") {
  SlabStages const stages(GENERATE("step = \"0.01 ns\"", "initial_step = \"0.001 ns\""));
  stages.edit("in.toml", "method = \"euler\"", "tolerance = 0.1");
  stages.edit("in.toml", "0.5 + 10 * t", "1 keV");
  stages.finish("");
  stages.finish("--restart --set 'time.end=0.06 ns'", 2);
  stages.check_fields("--set 'time.end=0.06 ns'");
}

TEST_CASE("An interrupted radiation run takes a later end, and no earlier one") {
  SlabStages const stages("step = \"0.01 ns\"");
  stages.edit("in.toml", "checkpoint.keep = true", "");
  stages.interrupt("", 2);
  stages.check_untouched("--set 'time.end=0.02 ns'", 2, "time.end was 0.025 ns and is now 0.02 ns");
  stages.check_untouched("--set 'output.snapshots=0 ns'", 2, "output.snapshots");
  stages.finish("--restart --set 'time.end=0.04 ns'", 2);
  stages.check_fields("--set 'time.end=0.04 ns'");
  stages.check_untouched("--set 'time.end=0.05 ns'", 2, "checkpoint.keep = true");
}

}  // namespace fluence::test
