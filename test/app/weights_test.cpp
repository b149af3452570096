#include <fmt/format.h>

#include "app/program.hpp"
#include "support/catch.hpp"

/// Event weights and doses, where each event's deposit is known in advance.
namespace fluence::test {
namespace {

constexpr char const* two_blocks = R"(<gdml><solids>
<box name="block" x="2" y="2" z="2" lunit="m"/><box name="world" x="4" y="2" z="2" lunit="m"/>
</solids><structure>
<volume name="lead"><materialref ref="G4_Pb"/><solidref ref="block"/></volume>
<volume name="gold"><materialref ref="G4_Au"/><solidref ref="block"/></volume>
<volume name="world"><materialref ref="G4_Galactic"/><solidref ref="world"/>
<physvol><volumeref ref="lead"/><position name="left" x="-1" unit="m"/></physvol>
<physvol><volumeref ref="gold"/><position name="right" x="1" unit="m"/></physvol></volume>
</structure><setup name="Default" version="1"><world ref="world"/></setup></gdml>)";

/// Three events: a 2 MeV photon deep in the lead; one of 3 MeV in the gold; and two of 4 MeV in the
/// lead, beside a neutrino of 10 MeV.
struct WeightedEvents : Program {
  explicit WeightedEvents(std::array<double, 3> const& weights) {
    write("blocks.gdml", two_blocks);
    write("events.hepmc3", fmt::format(R"(HepMC::Version 3.02.05
HepMC::Asciiv3-START_EVENT_LISTING
E 1 0 1 @ -1000 0 0 0
U MEV MM
W {}
P 1 0 22 0 0 2 2 0 1
E 2 0 1 @ 1000 0 0 0
U MEV MM
W {}
P 1 0 22 0 0 3 3 0 1
E 3 0 3 @ -1000 0 0 0
U MEV MM
W {}
P 1 0 22 0 0 4 4 0 1
P 2 0 22 0 4 0 4 0 1
P 3 0 12 0 0 10 10 0 1
HepMC::Asciiv3-END_EVENT_LISTING
)",
                                       weights[0], weights[1], weights[2]));
    write("in.toml", R"(solver = "transport"
geometry.file = "blocks.gdml"
source.file = "events.hepmc3"
[tallies]
depth = { max = "10 m", bins = 1 }
cells = [{ volumes = ["lead", "gold"], omit_empty = true }]
events = [{ volumes = "lead" }]
meshes = [{ min = "-2 -1 -1 m", max = "2 1 1 m", bins = [1, 1, 1] }]
)");
  }
};

}  // namespace

TEST_CASE("Tallies are means that are weighted by the events' weights") {
  using Weights = std::array<double, 3>;
  Weights const weights = GENERATE(Weights{1, 3, 0.5}, Weights{2e-13, 5e-12, 1e-3},
                                   Weights{2, -1, 0}, Weights{0.3, 0.3, 0.3});
  auto const [a, b, c] = weights;
  CAPTURE(a, b, c);
  WeightedEvents const program(weights);
  Exit const exit = b < 0 ? program.run_on(2, "run in.toml") : program.run("run in.toml");
  REQUIRE_THAT(exit.out, mentions("Results are in"));
  auto results = read_results(program.path() / "in.h5");
  auto const check = [&](std::string const& path, double expected, std::size_t index = 0) {
    CAPTURE(path);
    CHECK_THAT(results[path].numbers.at(index), WithinRel(expected, 1e-8));
  };

  double const primaries = a + b + 2 * c;
  double const lead = (2 * a + 8 * c) / primaries;
  double const gold = 3 * b / primaries;
  check("counters/primaries", 4);
  check("counters/weighted_primaries", primaries);
  for (std::string const group : {"volumes", "cells/0"}) {
    check("tallies/" + group + "/energy_deposit", lead, 0);
    check("tallies/" + group + "/energy_deposit", gold, 1);
  }
  check("tallies/depth/energy_deposit", lead + gold);
  check("tallies/energy/source", 4 * (lead + gold));
  check("tallies/energy/deposited", 4 * (lead + gold));
  check("source/skipped/count", 1);
  check("source/skipped/energy", 4 * 10 * c / primaries);

  // The error of a ratio of sums, from each event's residual.
  double const residuals = std::hypot(a * (0 - gold), b * (3 - gold), c * (0 - 2 * gold));
  check("tallies/volumes/energy_deposit_error", std::sqrt(1.5) * residuals / primaries, 1);

  check("tallies/events/0/energy_deposit", 2, 0);
  check("tallies/events/0/energy_deposit", 8, 2);
  check("tallies/events/0/mean", (2 * a + 8 * c) / (a + b + c));

  // The voxel holds 8 m^3 of each metal.
  double const grams = 8e6 * (11.35 + 19.32);
  check("tallies/meshes/0/mass", grams);
  check("tallies/meshes/0/dose", (lead + gold) * 1.602176634e-13 / (1e-3 * grams));
}

TEST_CASE("Weights that cancel are refused") {
  Exit const exit = WeightedEvents({1, 1, -1}).run("run in.toml");
  CHECK(exit.status == 2);
  CHECK_THAT(exit.err, mentions("in.toml:3") && mentions("weights cancel"));
}

}  // namespace fluence::test
