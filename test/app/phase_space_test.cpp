#include <cmath>

#include "app/cued_program.hpp"

namespace fluence::test {
namespace {

/// Showers in TestEM3, whose front face is at x = -20 cm, in a vacuum.
class PhaseSpaceRuns : public CuedProgram {
 public:
  PhaseSpaceRuns() {
    write("in.toml", R"(solver = "transport"
geometry.file = "testem3.gdml"
physics.list = "fast"
run.events = 400
[source]
particle = "gamma"
energy = "80 MeV"
position = "-22 0 0 cm"
direction = [1, 0, 0]
cone = "60 deg"
time = "3 ns"
[tallies]
phase_space = [{ name = "face", from = "world", entering = "layer" },
               { name = "gaps", from = "lead", to = "argon" },
               { name = "layers", entering = "layer" },
               { name = "none", from = "argon", leaving = "world" }]
spectra = [{ entering = "layer", max = "1 GeV", bins = 1 }]
)");
  }

  std::map<std::string, Item> finish(std::string const& name, std::string const& options = "",
                                     int ranks = 1) const {
    std::string const arguments = fmt::format("run {} -o {}.h5 {}", input, name, options);
    Exit const exit = ranks == 1 ? run(arguments) : run_on(ranks, arguments);
    REQUIRE_THAT(exit.out + exit.err, mentions("Results are in"));
    return read_results(path() / (name + ".h5"));
  }

  std::string particles(std::string const& name) const {
    return StoredRuns::bytes_of(path() / (name + ".mcpl"));
  }

  std::string input = "in.toml";
};

}  // namespace

TEST_CASE("A phase-space tally lists what crosses its surface, however the run goes") {
  PhaseSpaceRuns const runs;
  auto results = runs.finish("straight");
  auto const list = [&](std::string const& tally, char const* name) -> std::vector<double>& {
    return results.at(fmt::format("tallies/phase_space/{}/events/{}", tally, name)).numbers;
  };

  // The first to reach the face in each event is the primary, which has flown straight.
  REQUIRE(list("face", "offsets").size() == 401);
  double worst = 0;
  for (std::size_t event = 0; event < 400; ++event) {
    auto const row = static_cast<std::size_t>(list("face", "offsets")[event]);
    double const flown = 2 / list("face", "direction").at(3 * row);
    std::vector<double> const& positions = list("face", "position");
    worst = std::max(
        {worst, std::abs(positions[3 * row] + 20),
         std::abs(positions[3 * row + 1] - flown * list("face", "direction")[3 * row + 1]),
         std::abs(list("face", "time")[row] - 3 - flown / 29.9792458),
         std::abs(list("face", "energy")[row] - 80), std::abs(list("face", "particle")[row] - 22),
         std::abs(list("face", "weight")[row] - 1)});
  }
  CHECK(worst < 1e-8);

  // Layers are 8 mm thick, and their first 2.3 mm are lead.
  std::vector<double> const& gaps = list("gaps", "position");
  REQUIRE(gaps.size() > 3000);
  for (std::size_t i = 0; i < gaps.size(); i += 3) {
    double const depth = gaps[i] + 20;
    worst = std::max(worst, std::min(std::abs(std::remainder(depth, 0.8)),
                                     std::abs(std::remainder(depth - 0.23, 0.8))));
  }
  CHECK(worst < 1e-8);
  CHECK(list("none", "offsets") == std::vector<double>(401));

  CHECK(list("layers", "particle").size() > 32768);  // so that some go through a file
  for (auto const& [name, code] :
       {std::pair{"photons", 22}, {"electrons", 11}, {"positrons", -11}}) {
    CHECK(std::ranges::count(list("layers", "particle"), code) ==
          std::lround(400 * results.at(std::string("tallies/spectra/0/") + name).numbers.at(1)));
  }

  auto const check_same = [&](std::string const& name) {
    for (char const* tally : {".face", ".gaps", ".layers", ".none"}) {
      CHECK((runs.particles(name + tally) == runs.particles(std::string("straight") + tally)));
    }
  };
  runs.finish("ranks", "--set stepping.track_slots=500", 3);
  check_same("ranks");

  runs.finish("staged", "--set run.events=350");
  runs.cue("after_checkpoint", 2, "kill -TERM $PPID");
  REQUIRE(runs.run("run in.toml -o staged.h5 --restart --set 'checkpoint.interval=0 s'").status ==
          3);
  runs.forget_cues();
  runs.finish("staged", "--restart", 2);
  check_same("staged");
  CHECK(runs.count_files(".events") + runs.count_files(".part") == 0);

  REQUIRE(runs.run("merge straight.h5 -o merged.h5").status == 0);
  check_same("merged");
}

TEST_CASE("A second stage gets each history's particles, with their weights") {
  PhaseSpaceRuns runs;
  runs.write("weighted.toml", StoredRuns::bytes_of(runs.path() / "in.toml") +
                                  "[[importance]]\nvolumes = 'argon'\nvalue = 1.5\n"
                                  "[[importance]]\nvolumes = 'lead'\n");
  runs.input = "weighted.toml";
  auto first = runs.finish(
      "first", "--set run.events=100 --set 'tallies={phase_space=[{leaving=\"world\"}]}'");
  std::string const group = "tallies/phase_space/0/events/";
  std::vector<double> const& offsets = first[group + "offsets"].numbers;
  std::vector<double> const& weights = first[group + "weight"].numbers;
  REQUIRE(std::ranges::min(weights) < std::ranges::max(weights));
  double squares = 0;
  for (std::size_t event = 0; event < 100; ++event) {
    double escaped = 0;
    for (auto i = static_cast<std::size_t>(offsets[event]); i < offsets.at(event + 1); ++i) {
      double const masses = first[group + "particle"].numbers[i] == -11 ? 2 * 0.51099895 : 0;
      escaped += weights[i] * (first[group + "energy"].numbers[i] + masses);
    }
    squares += escaped * escaped;
  }

  runs.write("lead.gdml", R"(<gdml><solids><orb name="world" r="3" lunit="m"/></solids><structure>
<volume name="world"><materialref ref="G4_Pb"/><solidref ref="world"/></volume>
</structure><setup name="Default" version="1"><world ref="world"/></setup></gdml>)");
  runs.write("second.toml",
             "solver = 'transport'\ngeometry.file = 'lead.gdml'\n"
             "physics.list = 'fast'\nsource.file = 'first.0.mcpl'");
  runs.input = "second.toml";
  auto second = runs.finish("second");
  double const mean = first["tallies/energy/escaped"].numbers.at(0) / 100;
  CHECK(second["counters/primaries"].numbers.at(0) == 100);
  CHECK_THAT(second["tallies/volumes/energy_deposit"].numbers.at(0), WithinRel(mean, 1e-9));
  CHECK_THAT(second["tallies/volumes/energy_deposit_error"].numbers.at(0),
             WithinRel(std::sqrt((squares / 100 - mean * mean) / 99), 1e-9));
}

TEST_CASE("A phase-space tally needs one surface") {
  PhaseSpaceRuns const runs;
  for (auto const& [keys, cause] : {std::pair{R"(from="lead")", "has no surface"},
                                    {R"(to="lead", entering="lead")", "more than one"},
                                    {R"(leaving="lead")", "give from"},
                                    {R"(entering="world")", "nothing enters"}}) {
    Exit const exit =
        runs.run(fmt::format("check in.toml --set 'tallies.phase_space=[{{{}}}]'", keys));
    CHECK(exit.status == 2);
    CHECK_THAT(exit.err, mentions(cause));
  }
}

}  // namespace fluence::test
