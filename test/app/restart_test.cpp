#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "app/cued_program.hpp"
#include "core/text.hpp"
#include "support/catch.hpp"

namespace fluence::test {
namespace {

namespace fs = std::filesystem;

constexpr char const* heated_slab = R"(solver = "radiation"
mesh.box = { zones = [12, 2, 1], size = "0.3 0.1 0.1 cm" }
angles.order = 2
groups.bounds = "0.1 1 10 keV"
material = { absorption = { table = "opacity.csv" }, heat_capacity = 0.03, temperature = "0.1 keV" }
boundary = { default = "reflecting", "x-" = { temperature = "1 keV" }, "x+" = "vacuum" }
time = { end = "0.02 ns", step = "0.01 ns", method = "euler" }
convergence.tolerance = 1e-9
output.snapshots = "0.01 0.02 ns"
)";

/// A problem with its uninterrupted result.
class Trial : public CuedProgram {
 public:
  explicit Trial(std::string solver) : solver_(std::move(solver)) {
    if (solver_ == "transport") {
      pose_showers();
    } else if (solver_ == "shield") {
      solver_ = "transport";
      write("shield.gdml", read_file(source_path("inputs/transport/shield.gdml")));
      write("in.toml", read_file(source_path("inputs/transport/shield.toml")));
      edit("in.toml", "events = 10000", "events = 400\n[stepping]\ntrack_slots = 64");
    } else {
      write("opacity.csv", "T,value\n0.1,30\n1,3\n");
      write("in.toml", heated_slab);
    }
    REQUIRE(run("run in.toml -o whole.h5").status == 0);
  }

  void stop_at_checkpoint(int number) const {
    cue("after_checkpoint", number, "kill -TERM $PPID");
    Exit const exit = run(often);
    REQUIRE(exit.status == 3);
    CHECK_THAT(exit.out, mentions("--restart") && mentions("in.checkpoint"));
    CHECK(!fs::exists(path() / "in.h5"));
    forget_cues();
  }

  /// Restarts, and expects the uninterrupted result.
  void finish_on(int ranks, int restarts, std::string const& options = "") const {
    forget_cues();
    std::string const arguments = "run in.toml --restart " + options;
    Exit const exit = ranks == 1 ? run(arguments) : run_on(ranks, arguments);
    REQUIRE_THAT(exit.out + exit.err, mentions("Results are in"));
    CHECK(count_files(".checkpoint") + count_files(".part") == 0);
    CHECK(read_results(path() / "in.h5")["provenance/restarts"].numbers.at(0) == restarts);
    check_result();
  }

  void check_result() const {
    auto results = read_results(path() / "in.h5");
    int compared = 0;
    for (auto const& [name, whole] : read_results(path() / "whole.h5")) {
      if (!is_physical(name)) continue;
      CAPTURE(name);
      std::vector<double> const& numbers = results[name].numbers;
      REQUIRE(numbers.size() == whole.numbers.size());
      CHECK(std::ranges::equal(numbers, whole.numbers, [&](double a, double b) {
        double const tolerance = solver_ == "transport" ? 0 : 1e-7;
        return std::abs(a - b) <= tolerance * std::abs(b) || a == b ||
               (std::isnan(a) && std::isnan(b));
      }));
      ++compared;
    }
    CHECK(compared >= 8);
  }

  static constexpr char const* often = "run in.toml --set 'checkpoint.interval=0 s'";

 private:
  /// With every kind of tally, in a field.
  void pose_showers() const {
    write("events", read_file(source_path("inputs/transport/decays.hepmc3")));
    write("in.toml", read_file(source_path("inputs/transport/testem3-scoring.toml")));
    edit("in.toml", "events = 1000", "");
    edit("in.toml", "[source]",
         R"([field]
uniform = "0 0 1 T"
[stepping]
track_slots = 512
[tallies.depth]
max = "9 cm"
[[tallies.meshes]]
min = "-20 -9 -9 cm"
max = "0 9 9 cm"
bins = [7, 3, 2]
[[source]]
file = "events"
[[source]])");
  }

  bool is_physical(std::string const& name) const {
    if (solver_ == "transport")
      return name.starts_with("tallies/") || name.starts_with("counters/");
    return name.starts_with("zones/") || name.starts_with("snapshots/") || name == "history/time" ||
           name == "history/material_energy" || name == "history/radiation_energy";
  }

  std::string solver_;
};

}  // namespace

TEST_CASE("A checkpoint keeps the weights and importances of the tracks in flight") {
  Trial const trial("shield");
  trial.stop_at_checkpoint(20);
  trial.finish_on(2, 1, "--set stepping.track_slots=16");
}

TEST_CASE("Signals stop a run, which other numbers of ranks take up and finish") {
  Trial const trial(either_solver());
  trial.stop_at_checkpoint(3);

  // To one rank alone, during set-up, with no checkpoint due.
  std::string const before = read_file(trial.path() / "in.checkpoint");
  trial.cue("on_start", 1, "kill -USR1 $PPID");
  std::string const out =
      trial.run_on(2, "run in.toml --restart --set checkpoint.interval=never").out;
  REQUIRE_THAT(out, mentions("status 3") && !mentions("status 0"));
  CHECK((read_file(trial.path() / "in.checkpoint") != before));
  trial.finish_on(3, 2);
}

TEST_CASE("A run that is killed as it writes a checkpoint continues from the one before") {
  Trial const trial(either_solver());
  trial.cue("in_checkpoint", 3, "kill -KILL $PPID");
  CHECK(trial.run(Trial::often).status != 0);
  REQUIRE(trial.count_files(".part") == 1);
  trial.finish_on(2, 1);
}

TEST_CASE("A run continues from every checkpoint, the first included") {
  std::string const solver = either_solver();
  Trial const trial(solver);
  trial.write("after_checkpoint", "ln in.checkpoint $1.kept");
  // Long batches make few checkpoints.
  bool const has_slots = solver == "transport";
  std::string const pace = has_slots ? " --set stepping.sort_every=16" : "";
  REQUIRE_THAT(trial.run_on(2, Trial::often + pace).out, mentions("Results are in"));
  trial.check_result();

  int const kept = trial.count_files(".kept");
  REQUIRE(kept >= 3);
  for (int i = 1; i <= kept; ++i) {
    CAPTURE(solver, i);
    fs::rename(trial.path() / fmt::format("{}.kept", i), trial.path() / "in.checkpoint");
    trial.finish_on(1, 1, has_slots ? fmt::format("--set stepping.track_slots={}", 40 * i) : "");
  }
}

TEST_CASE("A checkpoint of another problem, or a damaged one, is refused and left alone") {
  std::string const solver = either_solver();
  bool const showers = solver == "transport";
  Trial const trial(solver);
  trial.stop_at_checkpoint(2);
  auto const check_refusal = [&](std::string const& options, std::string const& reason) {
    Exit const exit = trial.run("run in.toml --restart " + options);
    CHECK(exit.status == 2);
    CHECK_THAT(exit.err, mentions("in.checkpoint") && mentions(reason));
  };

  check_refusal(showers ? "--set run.seed=2" : "--set angles.order=4",
                showers ? "run.seed was 1 and is now 2" : "angles.order was 2 and is now 4");
  std::string const data = showers ? "testem3.gdml" : "opacity.csv";
  fs::copy(trial.path() / data, trial.path() / "moved");
  trial.edit(data, showers ? "G4_Pb" : "30", showers ? "G4_W" : "31");
  check_refusal("", data + " have changed");

  std::string const whole = read_file(trial.path() / "in.checkpoint");
  trial.write("in.checkpoint", whole.substr(0, whole.size() / 2));
  check_refusal("", "truncated");
  std::string flipped = whole;
  flipped[whole.size() / 2] ^= 1;
  trial.write("in.checkpoint", flipped);
  check_refusal("", "checksum");

  // Neither a file's name nor the way of running is part of the problem.
  trial.write("in.checkpoint", whole);
  trial.edit("in.toml", '"' + data, "\"moved");
  trial.finish_on(1, 1, showers ? "--set stepping.sort=shuffle" : "--set sweep.mode=streamed");
}

TEST_CASE("A new run sets an earlier checkpoint aside") {
  Program const program;
  program.write("in.checkpoint", "last week's");
  program.write("in.checkpoint.1", "last year's");
  CHECK_THAT(program.run("run in.toml").err, mentions("kept as in.checkpoint.2"));
  CHECK(read_file(program.path() / "in.checkpoint.1") == "last year's");
  CHECK(read_file(program.path() / "in.checkpoint.2") == "last week's");
}

TEST_CASE("A checkpoint that cannot be written leaves the one before") {
  Trial const trial("transport");
  // The second loses its temporary file, and the run goes on. The third, which is to stop it, too.
  trial.write("after_checkpoint", "cp in.checkpoint first");
  trial.write("in_checkpoint",
              "[ $1 = 1 ] || { rm *.part; [ ! -e tried ] || kill -TERM $PPID; touch tried; }");
  Exit const exit = trial.run(Trial::often);
  CHECK(exit.status == 1);
  CHECK_THAT(exit.err,
             mentions("warning: cannot write the checkpoint") && mentions("error: cannot write"));
  CHECK((read_file(trial.path() / "in.checkpoint") == read_file(trial.path() / "first")));
}

TEST_CASE("A failure on one rank ends the job, with that rank's message") {
  Trial const trial(either_solver());
  trial.cue("after_checkpoint", 2, "touch fail");
  Exit const exit = trial.run_on(2, Trial::often);
  CHECK(exit.status == 1);
  CHECK_THAT(exit.err, mentions("the node is on fire (on rank 1)"));
  CHECK(!fs::exists(trial.path() / "in.h5"));
}

TEST_CASE("Four ranks share two primaries") {
  Program const program;
  REQUIRE(program.run("run in.toml --set run.events=1 -o one.h5").status == 0);
  REQUIRE_THAT(program.run_on(4, "run in.toml --set run.events=1").out, mentions("Results are in"));
  auto results = read_results(program.path() / "in.h5");
  CHECK(results["ranks/primaries"].numbers == std::vector<double>{1, 1, 0, 0});
  std::string const deposits = "tallies/volumes/energy_deposit";
  CHECK(results[deposits] == read_results(program.path() / "one.h5")[deposits]);
}

TEST_CASE("More ranks than zones give the answer of one") {
  Program const program;
  program.write("opacity.csv", "T,value\n0.1,30\n1,3\n");
  program.write("in.toml", heated_slab);
  program.edit("in.toml", "[12, 2, 1]", "[2, 1, 1]");
  REQUIRE(program.run("run in.toml -o one.h5").status == 0);
  Exit const exit = program.run_on(3, "run in.toml");
  REQUIRE_THAT(exit.out + exit.err, mentions("Results are in"));
  Item const one = read_results(program.path() / "one.h5")["zones/temperature"];
  Item const three = read_results(program.path() / "in.h5")["zones/temperature"];
  for (int const zone : {0, 1}) {
    CHECK_THAT(three.numbers.at(zone), WithinRel(one.numbers.at(zone), 1e-7));
  }
}

}  // namespace fluence::test
