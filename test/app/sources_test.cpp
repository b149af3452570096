#include <algorithm>
#include <array>
#include <cmath>

#include "app/program.hpp"
#include "core/text.hpp"
#include "support/catch.hpp"

/// Sources deep in lead, where each particle deposits all its energy.
namespace fluence::test {
namespace {

struct InLead : Program {
  explicit InLead(std::string const& input) {
    write("lead.gdml", R"(<gdml><solids>
<orb name="core" r="1" lunit="cm"/><orb name="world" r="2" lunit="m"/></solids><structure>
<volume name="core"><materialref ref="G4_Pb"/><solidref ref="core"/></volume>
<volume name="world"><materialref ref="G4_Pb"/><solidref ref="world"/>
<physvol><volumeref ref="core"/></physvol></volume>
</structure><setup name="Default" version="1"><world ref="world"/></setup></gdml>)");
    write("in.toml", "solver = 'transport'\ngeometry.file = 'lead.gdml'\n" + input);
  }

  std::map<std::string, Item> results(std::string const& options, int ranks = 1) const {
    std::string const arguments = "run in.toml -o out.h5 " + options;
    Exit const exit = ranks == 1 ? run(arguments) : run_on(ranks, arguments);
    REQUIRE_THAT(exit.out + exit.err, mentions("Results are in"));
    return read_results(path() / "out.h5");
  }
};

}  // namespace

TEST_CASE("A decay is one primary and one event, with a sum peak and the errors of its total") {
  InLead const program(R"(run.events = 1000
tallies.events = [{ volumes = "world" }]
tallies.meshes = [{ min = "-2 -2 -2 m", max = "2 2 2 m", bins = [1, 1, 1] }]
[source]
volume = "core"
emissions = [{ particle = "gamma", energy = "100 keV", probability = 0.5 },
             { particle = "e-", energy = "200 keV", probability = 0.8 }])");
  auto results = program.results("");
  CHECK(results["counters/primaries"].numbers.at(0) == 1000);
  CHECK(results["source/skipped/count"].numbers.empty());

  std::vector<double> const& deposits = results["tallies/events/0/energy_deposit"].numbers;
  REQUIRE(deposits.size() == 1000);
  for (auto const& [peak, chance] : {std::pair{0.0, 0.1}, {0.1, 0.1}, {0.2, 0.4}, {0.3, 0.4}}) {
    double const count = std::ranges::count_if(
        deposits, [energy = peak](double deposit) { return std::fabs(deposit - energy) < 1e-9; });
    CHECK_THAT(count, WithinAbs(1000 * chance, 4 * std::sqrt(1000 * chance * (1 - chance))));
  }
  for (std::string const twin : {"", "_error"}) {
    CHECK_THAT(results["tallies/meshes/0/energy_deposit" + twin].numbers.at(0),
               WithinRel(results["tallies/events/0/mean" + twin].numbers.at(0), 1e-9));
  }

  program.results("--set run.events=100");
  auto extended = program.results("--restart", 2);
  for (char const* path : {"tallies/events/0/energy_deposit", "tallies/volumes/energy_deposit",
                           "tallies/meshes/0/energy_deposit_error", "counters/primaries"}) {
    CHECK(extended[path] == results[path]);
  }
}

TEST_CASE("A phase-space file gives weighted means per history, with the histories' errors") {
  InLead const program(R"(source = { file = "in.mcpl", userflags = "history" }
tallies.meshes = [{ min = "-2 -2 -2 m", max = "2 2 2 m", bins = [1, 1, 1] }])");
  program.write("in.mcpl", read_file(source_path("test/transport/source/full.mcpl")));
  // The weighted energies of the three histories, out of 10, that have anything to transport.
  std::array const scores{0.5 * 0.5 + 1 * 1, 2 * (2 + 2 * 0.51099895), 2.5 * 2.5};
  double const mean = (scores[0] + scores[1] + scores[2]) / 10;
  double const squares = std::pow(std::hypot(scores[0], scores[1], scores[2]), 2);
  auto const check = [&](std::map<std::string, Item> results, double runs) {
    CHECK(results["counters/primaries"].numbers.at(0) == 10 * runs);
    CHECK(results["counters/phase_space_particles"].numbers.at(0) == 4 * runs);
    CHECK_THAT(results["tallies/energy/source"].numbers.at(0), WithinRel(10 * runs * mean, 1e-7));
    CHECK_THAT(results["tallies/meshes/0/energy_deposit"].numbers.at(0), WithinRel(mean, 1e-7));
    CHECK_THAT(results["tallies/meshes/0/energy_deposit_error"].numbers.at(0),
               WithinRel(std::sqrt((squares / 10 - mean * mean) / 9), 1e-7));
  };
  check(program.results(""), 1);
  std::filesystem::rename(program.path() / "out.h5", program.path() / "first.h5");
  program.results("--set run.seed=2 --set run.events=3");
  check(program.results("--set run.seed=2 --restart", 2), 1);

  Exit const refusal = program.run("run in.toml --set 'tallies.events=[{volumes=\"core\"}]'");
  CHECK(refusal.status == 2);
  CHECK_THAT(refusal.err, mentions("different weights"));

  // To use the same particles again cannot lessen the error that they bring.
  REQUIRE(program.run("merge first.h5 out.h5 -o both.h5").status == 0);
  check(read_results(program.path() / "both.h5"), 2);
}

}  // namespace fluence::test
