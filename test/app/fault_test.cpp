#include <unistd.h>

#include "app/cued_program.hpp"
#include "support/main.hpp"

namespace fluence::test {
namespace {

namespace fs = std::filesystem;

constexpr char const* checkpoint_often = " --set 'checkpoint.interval=0 s'";

int count_of(std::string const& text, std::string const& part) {
  int count = 0;
  for (std::size_t at = 0; (at = text.find(part, at)) != std::string::npos; ++at) ++count;
  return count;
}

void check_one_error(Exit const& exit, std::string const& cause) {
  CHECK_THAT(exit.err, mentions(cause));
  CHECK(count_of(exit.err, "fluence: error") == 1);
}

void check_nothing_lost(StoredRuns const& runs, std::string const& solver) {
  CHECK(runs.has_kept(solver + ".h5"));
  CHECK(runs.has_kept(solver + ".checkpoint"));
  CHECK(runs.count_files(".part") == 0);
}

}  // namespace

TEST_CASE("An output that cannot be written is found before the solve") {
  StoredRuns runs;
  auto const check_refusal = [&](std::string const& options, std::string const& cause) {
    Exit const exit = runs.run("run radiation.toml " + options);
    CHECK(exit.status == 2);
    CHECK(exit.out.empty());
    check_one_error(exit, cause);
    check_nothing_lost(runs, "radiation");
  };
  for (std::string const sibling : {"a.xdmf", "a.checkpoint"}) {
    fs::create_directory(runs.path() / sibling);
    check_refusal("-o a.h5", sibling + ": this is not an ordinary file");
    fs::remove(runs.path() / sibling);
    fs::create_symlink("opacity.csv", runs.path() / sibling);
    check_refusal("-o a.h5", sibling + ": the results would overwrite this input");
    fs::remove(runs.path() / sibling);
  }
  runs.write("full", ".part");
  check_refusal("", "radiation.h5: cannot write here: No space left on device; make room");
  runs.forget_cues();

  if (geteuid() == 0) runs.limit("setpriv --bounding-set=-dac_override");
  if (runs.run("--version").status != 0) {
    note_skipped("permissions do not bind root");
    return;
  }
  fs::create_directory(runs.path() / "kept");
  fs::permissions(runs.path() / "kept", fs::perms::owner_write, fs::perm_options::remove);
  check_refusal("-o kept/a.h5", "Permission denied");
  fs::permissions(runs.path() / "radiation.h5", fs::perms::owner_read);
  check_refusal("", "Permission denied");
}

TEST_CASE("A disk that fills under the results fails every rank, and loses nothing") {
  std::string const solver = either_solver();
  StoredRuns const runs;
  runs.cue("in_checkpoint", 1, "printf .h5 >full");
  Exit const exit = runs.run_on(2, "run --restart " + solver + ".toml");
  CHECK(count_of(exit.out, "status 1") == 2);
  check_one_error(exit, "cannot write the results " + solver + ".h5: No space left on device");
  check_nothing_lost(runs, solver);
}

TEST_CASE("A limit on the size of files is reported like a full disk") {
  StoredRuns runs;
  runs.limit("prlimit --fsize=10000");
  Exit const exit = runs.run("run --restart radiation.toml");
  CHECK(exit.status == 1);
  check_one_error(exit, "File too large");
  check_nothing_lost(runs, "radiation");
}

TEST_CASE("A disk that fills under the XDMF file leaves the new results") {
  StoredRuns const runs;
  runs.write("radiation.xdmf.0123abcd.part", "what a killed run left");
  runs.cue("in_checkpoint", 1, "printf .xdmf >full");
  Exit const exit = runs.run("run --restart radiation.toml");
  CHECK(exit.status == 1);
  check_one_error(exit, "radiation.xdmf: No space left on device");
  CHECK(read_results(runs.path() / "radiation.h5")["provenance/restarts"].numbers.at(0) == 1);
  CHECK(runs.count_files(".part") + runs.count_files(".xdmf") == 0);
}

TEST_CASE("A run outlasts a disk that is full for its checkpoints and its log") {
  StoredRuns runs;
  runs.cue("in_checkpoint", 1, "printf .checkpoint >full");
  runs.limit(R"(sh -c 'exec "$@" >/dev/full 2>&1' sh)");
  CHECK(runs.run(std::string("run --restart radiation.toml") + checkpoint_often).status == 0);
  CHECK(read_results(runs.path() / "radiation.h5")["provenance/restarts"].numbers.at(0) == 1);
  CHECK(runs.count_files(".part") == 0);
}

TEST_CASE("A command whose answer is its standard output fails if that is lost") {
  StoredRuns runs;
  std::string rays = "x,y,z,dx,dy,dz\n0,0,0,1,0,0\n";
  runs.write("one.csv", rays);
  for (int i = 0; i < 200; ++i) rays += "0,0,0,1,0,0\n";
  runs.write("many.csv", rays);
  runs.limit(R"(sh -c 'exec "$@" >/dev/full' sh)");
  for (char const* command :
       {"trace blocks.gdml one.csv", "trace blocks.gdml many.csv", "check radiation.toml"}) {
    Exit const exit = runs.run(command);
    CHECK(exit.status == 1);
    check_one_error(exit, "standard output");
  }
}

TEST_CASE("A host without the memory says so before the solve, and is not left to kill the run") {
  StoredRuns const runs;
  runs.write("meminfo", "MemAvailable: 20000 kB\n");
  runs.edit("transport.toml", "[[tallies.cells]]", R"([[tallies.meshes]]
min = "0 0 0 cm"
max = "1 1 1 cm"
bins = [100, 100, 10]
[[tallies.cells]])");
  Exit const exit = runs.run_on(2, "run transport.toml");
  CHECK(exit.out == "status 1\nstatus 1\n");
  check_one_error(exit, "the host is out of memory: it has 20 MB left");
  check_nothing_lost(runs, "transport");
}

TEST_CASE("Ranks that fail together in the solve give one message") {
  StoredRuns const runs;
  runs.cue("after_checkpoint", 1, "touch fail");
  Exit const exit = runs.run_on(3, std::string("run radiation.toml") + checkpoint_often);
  CHECK(exit.status == 1);
  check_one_error(exit, "the node is on fire");
}

TEST_CASE("A library that takes a signal for itself does not keep a run from stopping") {
  StoredRuns const runs;
  runs.write("deaf", "");
  runs.cue("after_checkpoint", 1, "kill -USR1 $PPID");
  CHECK(runs.run(std::string("run radiation.toml") + checkpoint_often).status == 3);
}

TEST_CASE("A killed rank ends the job, which then continues from its checkpoint") {
  StoredRuns const runs;
  runs.cue("in_checkpoint", 2, "kill -KILL $(cat rank1)");
  runs.write("on_start", "echo $PPID >rank$1");
  Exit const exit = runs.run_on(2, std::string("run --restart radiation.toml") + checkpoint_often);
  CHECK(exit.status != 0);
  CHECK(runs.has_kept("radiation.h5"));
  runs.forget_cues();
  CHECK(runs.run("run --restart radiation.toml").status == 0);
  CHECK(read_results(runs.path() / "radiation.h5")["provenance/restarts"].numbers.at(0) == 2);
  CHECK(runs.count_files(".part") == 0);
}

}  // namespace fluence::test
