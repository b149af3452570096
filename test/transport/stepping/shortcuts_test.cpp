#include "transport/stepping/scored.hpp"

/// Woodcock tracking and the stopping of short electrons, each against a run that must do without.
namespace fluence::test {
namespace {

constexpr int pairs = 20;

/// Pairs of layers along x from x = 0: lead (volume 0) and water (1), in a vacuum (2). The lead
/// reaches `overlap` into the water.
Detector make_sandwich(double lead, double water, double overlap = 0) {
  Detector detector;
  add_volume(detector, "G4_Pb", make_box({(lead + overlap) / 2, 20, 20}));
  add_volume(detector, "G4_WATER", make_box({water / 2, 20, 20}));
  std::vector<Daughter> layers;
  for (int i = 0; i < pairs; ++i) {
    double const start = i * (lead + water);
    layers.push_back({0, {{start + (lead + overlap) / 2, 0, 0}}});
    layers.push_back({1, {{start + lead + water / 2, 0, 0}}});
  }
  add_volume(detector, "G4_Galactic", make_box({100, 100, 100}), layers);
  return detector;
}

}  // namespace

TEST_CASE("Photons that pass boundaries are attenuated as NIST's XCOM gives") {
  Problem problem = beam_into(make_sandwich(0.05, 0.5), Species::photon, 1, 100000);
  problem.physics.rayleigh = true;
  problem.scoring.exit_angle = {1, 1e-9};
  Scored const run(problem);
  REQUIRE(run.model.view().woodcock.regions.size == 1);
  Tallies const& tallies = run.results.tallies;
  double const undeflected = tallies.per_primary({tallies.layout().first_angle()}).mean;
  double const free_paths = pairs * (0.05 * 11.35 * 0.07102 + 0.5 * 0.07072);
  CHECK_THAT(-std::log(undeflected), WithinRel(free_paths, 0.025));  // 0.4% is statistical
}

TEST_CASE("A calorimeter scores the same whether or not photons stop at its boundaries") {
  Problem problem = beam_into(make_sandwich(0.2, 0.4), Species::photon, GENERATE(0.3, 20), 10000);
  Results const passing = simulate(problem);
  ask_for(problem, "spectra = [{entering = 'G4_WATER', max = '20 MeV'}]");
  Results const stopping = simulate(problem);
  CHECK(passing.counters.steps < 0.95 * stopping.counters.steps);
  for (std::uint32_t const index : {TallyLayout::deposit(0), TallyLayout::deposit(1),
                                    TallyLayout::length(0), TallyLayout::length(1)}) {
    Estimate const a = passing.tallies.per_primary({index});
    Estimate const b = stopping.tallies.per_primary({index});
    CHECK_THAT(a.mean, WithinAbs(b.mean, 4 * std::hypot(a.error, b.error)));
  }
}

TEST_CASE("Spectra that leave the world and fluences on a mesh need no stops at boundaries") {
  Problem problem = beam_into(make_sandwich(0.05, 0.5), Species::photon, 2, 10000);
  std::string const tallies = R"(
meshes = [{name = 'm', min = '1 -9 -9 cm', max = '10 9 9 cm', bins = [3, 1, 1]}]
spectra = [{leaving = 'world', max = '2.1 MeV', bins = 3}]
fluences = [{mesh = 'm'})";
  ask_for(problem, tallies + "]");
  Scored const passing(problem);
  ask_for(problem, tallies + ", {volumes = 'G4_WATER'}]");
  Scored const stopping(problem);
  REQUIRE(passing.model.view().woodcock.regions.size == 1);
  REQUIRE(stopping.model.view().woodcock.regions.size == 0);
  auto const compare = [&](Block const& ours, Block const& theirs, std::size_t first) {
    constexpr auto photon = static_cast<std::uint32_t>(Species::photon);
    for (std::size_t bin = first; bin < first + 3; ++bin) {
      Estimate const a = passing.means(ours, photon).at(bin);
      Estimate const b = stopping.means(theirs, photon).at(bin);
      CHECK(b.error < 0.1 * b.mean);
      CHECK_THAT(a.mean, WithinAbs(b.mean, 4 * std::hypot(a.error, b.error)));
    }
  };
  compare(passing.named.fluences[0].block, stopping.named.fluences[0].block, 0);
  compare(passing.named.spectra[0].block, stopping.named.spectra[0].block, 1);
}

TEST_CASE("Where volumes overlap, photons stop at every boundary") {
  Problem const problem = beam_into(make_sandwich(0.2, 0.4, 0.01), Species::photon, 1, 1);
  CHECK(Model(problem).view().woodcock.regions.size == 0);
}

TEST_CASE("An electron that is stopped where it is made scores what its own step would") {
  Problem problem = beam_into(make_sandwich(0.2, 0.4), Species::photon, 2, 2000);
  problem.physics.list = GENERATE(PhysicsList::fast, PhysicsList::precise);
  std::string const birks = "birks = [{volumes = 'G4_WATER', constant = '0.1 mm/MeV'}]\n";
  ask_for(problem, birks);
  Scored const stopped(problem);
  ask_for(problem, birks + "times = [{volumes = 'G4_Pb', max = '1 ns'}]");
  Scored const stepped(problem);
  REQUIRE(stopped.model.view().stops_short_electrons);
  REQUIRE(!stepped.model.view().stops_short_electrons);
  CHECK(stopped.results.counters.tracks == stepped.results.counters.tracks);
  CHECK(stopped.results.counters.steps == stepped.results.counters.steps);
  for (std::uint32_t const index :
       {TallyLayout::deposit(0), TallyLayout::length(0), TallyLayout::deposit(1),
        TallyLayout::length(1), stopped.model.view().tallies.visible(0),
        stopped.model.view().tallies.visible(1)}) {
    CHECK_THAT(stopped.results.tallies.total({index}),
               WithinRel(stepped.results.tallies.total({index}), 1e-12));
  }
}

}  // namespace fluence::test
