#include <array>

#include "transport/stepping/scored.hpp"
#include "transport/tally/birks.hpp"
#include "transport/tally/cells.hpp"

namespace fluence::test {
namespace {

/// Two iron modules, from x = 0 and 3. Each is a row of three aluminium layers of 1 cm, and the
/// middle half of a layer is a lead tile. The second module is reflected in x.
Detector make_modules() {
  Detector detector;
  add_volume(detector, "G4_Pb", make_box({0.25, 5, 5}));
  add_volume(detector, "G4_Al", make_box({0.5, 5, 5}), {{0, {}, 7}});
  add_volume(detector, "G4_Fe", make_box({1.5, 5, 5}), {{1, {{-1, 0, 0}}, 10}});
  detector.volumes.back().row = transport::Row{{1, 0, 0}, -1.5, 1, 3};
  add_volume(detector, "G4_Galactic", make_box({9, 9, 9}),
             {{2, {{1.5, 0, 0}}, 1}, {2, {{4.5, 0, 0}, {-1, 0, 0}}, 2}});
  return detector;
}

}  // namespace

TEST_CASE("Cells, events and meshes add up to their volumes, and agree on where energy is") {
  Problem problem = beam_into(make_modules(), Species::electron, 100, 60);
  problem.sources.primaries_per_event = 3;
  ask_for(problem, R"(
cells = [{volumes = 'G4_Al'}, {volumes = 'G4_Fe', sensitive = 'G4_Pb'}, {volumes = '*'}]
events = [{volumes = 'G4_Fe', sensitive = 'G4_Pb'}]
birks = [{materials = 'G4_Pb', constant = '1 mm/MeV'}]
meshes = [{min = '0 -5 -5 cm', max = '6 5 5 cm', bins = [6, 1, 1]},
  {shape='cylinder', origin='0 0 0 cm', axis=[1,0,0], radius='8 cm', length='6 cm', bins=[9,5,7]}])");
  Scored const run(problem);
  Tallies const& tallies = run.results.tallies;
  double const in_tiles = tallies.total({TallyLayout::deposit(0)});
  double const in_all = tallies.total(tallies.deposits());
  CHECK_THAT(run.total(run.named.cells[1].block), WithinRel(in_tiles, 1e-13));
  CHECK_THAT(run.total(run.named.cells[2].block), WithinRel(in_all, 1e-13));
  CHECK_THAT(run.total(run.named.events[0].block), WithinRel(in_tiles, 1e-13));
  CHECK_THAT(run.total(run.named.meshes[1].block), WithinRel(in_all, 1e-8));
  CHECK(run.named.events[0].block.bins == 20);
  CHECK(run.named.cells[2].block.bins == 1 + 2 * (1 + 3 * 2));

  double const visible = tallies.total({tallies.layout().visible(0)});
  CHECK(visible < 0.9 * in_tiles);
  CHECK_THAT(run.total(run.named.cells[1].block, visible_score), WithinRel(visible, 1e-13));
  CHECK_THAT(run.total(run.named.events[0].block, visible_score), WithinRel(visible, 1e-13));
  CHECK(tallies.total({tallies.layout().visible(1)}) == tallies.total({TallyLayout::deposit(1)}));

  CellLabels const labels = Cells(problem.detector, {1}).labels(std::vector(6, true));
  CHECK(labels.copy_numbers == std::vector{1, 10, 1, 11, 1, 12, 2, 10, 2, 11, 2, 12});
  Estimates const layers = run.means(run.named.cells[0].block);
  Estimates const slices = run.means(run.named.meshes[0].block);
  for (std::size_t i = 0; i < 6; ++i) {
    std::size_t const slice = i < 3 ? i : 8 - i;
    CHECK(labels.centres[3 * i] == slice + 0.5);
    CHECK_THAT(layers.means[i], WithinRel(slices.means[slice], 1e-6));
    CHECK_THAT(layers.errors[i], WithinRel(slices.errors[slice], 1e-6));
  }
}

TEST_CASE("Each of many events keeps its own deposit, where only some copies of a volume count") {
  // Slow electrons stop where they start: in the lead that is in aluminium, or in that beside it.
  Detector detector;
  add_volume(detector, "G4_Pb", make_box({1, 1, 1}));
  add_volume(detector, "G4_Al", make_box({2, 2, 2}), {{0, {}}});
  add_volume(detector, "G4_Galactic", make_box({9, 9, 9}), {{1, {}}, {0, {{5, 0, 0}}}});
  constexpr std::uint32_t events = 2 * EventTally::group + 5;
  Problem problem = beam_into(detector, Species::electron, 0.002, events);
  problem.sources.beams[0].position.x = GENERATE(0, 5);
  // A spectrum is sampled in double precision, so the host finds the same energies as a GPU.
  problem.sources.spectra = {{0.0019, 0.0021}};
  problem.sources.beams[0].spectrum = {0, 1};
  ask_for(problem, "events = [{volumes = 'G4_Al', sensitive = 'G4_Pb'}]");
  Scored const run(problem);
  std::vector<double> const deposits = run.results.tallies.totals(run.named.events[0].block, 0);
  bool const enclosed = problem.sources.beams[0].position.x == 0;
  std::uint32_t wrong = 0;
  for (std::uint32_t i = 0; i < events; ++i) {
    double const energy = problem.sources.view().primary(i, problem.seed).particle.energy;
    if (std::fabs(deposits.at(i) - (enclosed ? energy : 0)) > 1e-13) ++wrong;
  }
  CHECK(wrong == 0);
}

TEST_CASE("Uneven bins hold what the cells between their edges do") {
  Problem problem = beam_into(make_stack("G4_Al", 0.25, 8), Species::electron, 10, 50);
  problem.field.uniform.strength = GENERATE(0, 1);
  ask_for(problem, R"(depth = {edges = '0 1 1.25 2 3 cm'}
cells = [{volumes = 'G4_Al'}]
spectra = [{entering = 'G4_Al', edges = '1 9.999 10.001 MeV'}]
[[meshes]]
x_edges = '0 0.25 1 2 cm'
y_edges = {min = '-1 m', max = '1 m', bins = 1}
z_edges = ['-1 m', '1 m']
[[meshes]]
shape = 'cylinder'
origin = '1 0 0 cm'
axis = [1, 0, 0]
r_edges = '0 0.1 200 cm'
phi_edges = '0 10 150 270 360 deg'
z_edges = '-1 -0.75 0 1 cm')");
  Scored const run(problem);
  std::vector<double> const layers = run.means(run.named.cells[0].block).means;
  std::vector<double> const box = run.means(run.named.meshes[0].block).means;
  std::vector<double> const cylinder = run.means(run.named.meshes[1].block).means;
  Tallies const& tallies = run.results.tallies;
  constexpr std::array first_layers{0, 1, 4, 8};
  // In a field, a step's path is followed by chords, which may stray into the next layer.
  double const tolerance = problem.field.uniform.strength > 0 ? 1e-3 : 1e-7;
  for (std::uint32_t i = 0; i < 3; ++i) {
    auto const expected = WithinRel(std::accumulate(layers.begin() + first_layers.at(i),
                                                    layers.begin() + first_layers.at(i + 1), 0.0),
                                    tolerance);
    CHECK_THAT(box.at(i), expected);
    double disc = 0;
    for (std::uint32_t voxel = i; voxel < cylinder.size(); voxel += 3) disc += cylinder[voxel];
    CHECK_THAT(disc, expected);
    if (problem.field.uniform.strength > 0) continue;  // the beam would not start along its axis
    CHECK_THAT(tallies.per_primary({tallies.layout().first_depth() + 1 + i}).mean, expected);
  }
  CHECK(run.means(run.named.spectra[0].block, 0).means.at(2) == 1);
}

TEST_CASE("A track of many turns through gas deposits along its helix") {
  Problem problem = beam_into(make_stack("G4_AIR", 100, 1), Species::electron, 1, 1);
  problem.sources.beams[0].position.x = 50;
  problem.sources.beams[0].particle.direction = unit({1, 0, 1});
  problem.field.uniform.strength = 1;
  problem.msc = false;
  Material& air = problem.detector.materials[0];  // so thin that no step's loss fluctuates
  air = make_material({"thin air", 1e-6, air.constituents, MatterState::gas});
  problem.range_cut = 1e4 * units::km;
  // At 1.4219 MeV/c, the radius is 3.354 mm, and a turn advances 21.07 mm.
  ask_for(problem, R"([[meshes]]
shape = 'cylinder'
origin = '500 3.354 0 mm'
radius = '3.36 mm'
length = '42.14 mm'
bins = [100, 4, 1])");
  Scored const run(problem);
  std::vector<double> const voxels = run.means(run.named.meshes[0].block).means;
  double const all = run.total(run.named.meshes[0].block);
  REQUIRE(all > 0);
  for (std::size_t i = 396; i < 400; ++i) CHECK_THAT(voxels[i], WithinRel(all / 4, 0.002));
}

TEST_CASE("A particle enters each copy once, and not again from its daughters") {
  Problem problem = beam_into(make_modules(), Species::photon, 1, 4);
  for (Volume& volume : problem.detector.volumes) volume.material = 3;  // the vacuum
  ask_for(problem, R"(spectra = [{entering = 'G4_Fe', min = '2 MeV', max = '3 MeV', bins = 1},
  {entering = 'G4_Al', max = '0.5 MeV', bins = 1},
  {leaving = 'world', scale = 'log', max = '1 GeV', bins = 2}])");
  Scored const run(problem);
  auto const photons = [&](std::uint32_t i) {
    return run.means(run.named.spectra[i].block, static_cast<std::uint32_t>(Species::photon)).means;
  };
  CHECK(photons(0) == std::vector<double>{2, 0, 0});
  CHECK(photons(1) == std::vector<double>{0, 0, 6});
  CHECK(photons(2) == std::vector<double>{0, 0, 1, 0});
}

TEST_CASE("Photons enter deep layers unscattered as NIST's XCOM gives") {
  Problem problem = beam_into(make_stack("G4_WATER", 10, 3), Species::photon, 1, 20000);
  ask_for(problem, "spectra = [{entering = 'G4_WATER', max = '1 MeV'}]");
  Scored const run(problem);
  Estimates const photons =
      run.means(run.named.spectra[0].block, static_cast<std::uint32_t>(Species::photon));
  double const survival = std::exp(-0.07066 * 10);
  CHECK_THAT(photons.means.back(),
             WithinAbs(1 + survival + square(survival), 4 * photons.errors.back()));
}

TEST_CASE("Birks' law quenches by the dE/dx that NIST's ESTAR gives") {
  // A 10 keV electron has a range of 2.515 um in water, and covers it in one step.
  Problem problem = beam_into(make_stack("G4_WATER", 1, 1), Species::electron, 0.01, 10);
  problem.sources.beams[0].position.x = 0.5;
  ask_for(problem, "birks = [{volumes = 'G4_WATER', constant = '0.126 mm/MeV'}]");
  Scored const run(problem);
  Tallies const& tallies = run.results.tallies;
  double const expected = 0.01 / (1 + 0.0126 * 0.01 / 2.515e-4);
  CHECK_THAT(tallies.per_primary({tallies.layout().visible(0)}).mean, WithinRel(expected, 0.01));

  // So does a deposit on the spot. At 10 MeV, the stopping power is 1.968 MeV/cm.
  Params const params = run.model.view();
  ChargedTable const table =
      params.physics.charged_table(params.medium_at({0, 0}), Species::electron);
  CHECK_THAT(visible_energy(0.01, 0, 0.0126, table), WithinRel(expected, 0.01));
  CHECK_THAT(visible_energy(1.968, 1, 0.0126, table), WithinRel(1.92038, 1e-5));
}

TEST_CASE("Primaries outside the world or the energy range are counted") {
  Problem problem = beam_into(make_stack("G4_Pb", 1, 1), Species::positron, lowest_energy, 4000);
  Beam& beam = problem.sources.beams[0];
  beam.across = {0, 1, 0};
  beam.spot = {100, 0};  // the world ends at one standard deviation
  beam.energy_spread = lowest_energy / 10;
  SkippedParticles const skipped = simulate(problem).skipped(problem.sources);
  double const outside = skipped.at({Skipped::Reason::position, -11}).count;
  CHECK_THAT(outside, WithinAbs(4000 * 0.3173, 4 * 29.4));
  CHECK_THAT(skipped.at({Skipped::Reason::position, -11}).energy,
             WithinRel(outside * 0.001, 0.012));
  CHECK_THAT(skipped.at({Skipped::Reason::energy, -11}).count,
             WithinAbs(4000 * 0.6827 / 2, 4 * 30));
}

TEST_CASE("Replays of each primary add up to the whole run, to the bit") {
  Problem problem = beam_into(make_modules(), Species::electron, 50, 5);
  problem.sources.beams[0].across = {0, 1, 0};
  problem.sources.beams[0].spot = {1, 1};
  ask_for(problem, "cells = [{volumes = 'G4_Pb'}]");
  auto const cells = [&] {
    Scored const run(problem);
    Block const& block = run.named.cells[0].block;
    std::vector<Uint128> sums(block.bins);
    for (std::uint32_t i = 0; i < block.size(); ++i) {
      sums[i % block.bins] += run.results.tallies.sums()[block.first + i];
    }
    return sums;
  };
  std::vector<Uint128> rest = cells();
  CHECK((rest[0] > 0));
  for (std::uint64_t primary = 0; primary < 5; ++primary) {
    problem.replay = primary;
    std::vector<Uint128> const one = cells();
    for (std::size_t i = 0; i < rest.size(); ++i) rest[i] -= one[i];
  }
  CHECK((rest == std::vector<Uint128>(6)));
}

TEST_CASE("Stuck and lost tracks are listed, whatever the slots, and a replay meets them again") {
  // No step through layers this thin counts as progress.
  Problem problem = beam_into(make_stack("G4_Galactic", 0.05 * units::nm, 300),
                              GENERATE(Species::photon, Species::electron), 2, 150);
  bool const lost = GENERATE(false, true);
  if (lost) problem.sources.beams[0].particle.direction.y = std::nan("");
  problem.stepping.track_slots = GENERATE(7, 1000);
  Results const results = simulate(problem);
  CHECK(results.tallies.total({TallyLayout::stuck_energy}) == (lost ? 0 : 300));
  CHECK(results.tallies.total({TallyLayout::lost_energy}) == (lost ? 300 : 0));
  REQUIRE(results.failures.size() == 100);
  FailedTrack const& last = results.failures.back();
  CHECK(last.primary == 99);
  CHECK(last.lost == lost);
  CHECK(last.volume == (lost ? 1 : 0));
  CHECK_THAT(last.position.x, WithinAbs(lost ? -1 : 10 * units::nm, 0.2 * units::nm));

  problem.replay = 99;
  Results const again = simulate(problem);
  REQUIRE(again.failures.size() == 1);
  CHECK(again.failures[0].position.x == last.position.x);
}

TEST_CASE("An impossible tally is refused") {
  std::string const box = "min = '0 0 0 cm', max = '1 1 1 m'";
  std::string const tube = "shape = 'cylinder', origin = '0 0 0 m', r_edges = '0 1 m'";
  std::vector<std::pair<std::string, char const*>> const cases{
      {"cells = [{volumes = 'G4_Pb', sensitive = 'G4_Fe'}]", "names nothing within"},
      {"cells = [{volumes = '*', name = 'a/b'}]", "cannot name a group"},
      {"events = [{volumes = '*', name = '1'}, {volumes = '*'}]", "is used twice"},
      {"meshes = [{" + box + ", bins = [1, 0, 1]}]", "out of range"},
      {"meshes = [{" + box + ", bins = [1e5, 1e5, 1e5]}]", "in.toml:1: tally '0' has 1e+15 bins"},
      {"meshes = [{min = '0 0 0 m', max = '1 0 1 m', bins = [1, 1, 1]}]", "is not above min"},
      {"meshes = [{" + box + ", x_edges = '0 1 m'}]", "is given beside x_edges"},
      {"meshes = [{x_edges = '0 1 m', z_edges = '0 1 m'}]", "y_edges is missing"},
      {"meshes = [{x_edges = '0 2 2 m'}]", "does not rise after its value number 2"},
      {"meshes = [{x_edges = '1 m'}]", "wrong number of values"},
      {"meshes = [{x_edges = {max = '1 m', scale = 'log'}}]", "log scale"},
      {"meshes = [{" + tube + ", phi_edges = '0 90 deg'}]", "is not a whole turn"},
      {"meshes = [{" + tube + ", phi_edges = '0 90 360 deg'}]", "too narrow or too wide"},
      {"fluences = [{mesh = 'a'}]", "names no mesh"},
      {"fluences = [{mesh = 'a', volumes = '*'}]", "is given beside mesh"},
      {"fluences = [{volumes = '*', bins = 3}]", "max is missing"},
      {"times = [{volumes = '*', max = '1 MeV'}]", "time"},
      {"cells = [{volumes = '*', time_window = '2 1 ns'}]", "is not a time and a later one"},
      {"depth = {edges = '1 2 cm'}", "does not start at zero"},
      {"spectra = [{leaving = 'world', edges = '1 2 eV', bins = 2}]", "is given beside edges"},
      {"spectra = [{leaving = 'world', edges = '-1 2 eV'}]", "is negative"},
      {"spectra = [{max = '1 MeV'}]", "entering is missing"},
      {"spectra = [{entering = 'G4_Galactic', max = '1 MeV'}]", "which nothing enters"},
      {"spectra = [{leaving = 'world', scale = 'log', min = '0 eV', max = '1 eV'}]", "log scale"},
      {"birks = [{materials = 'G4_PB', constant = '1 mm/MeV'}]", "did you mean 'G4_Pb'"},
      {"birks = [{volumes = '*', constant = '1 mm'}]", "needs one of length per energy"},
  };
  Problem problem = beam_into(make_modules(), Species::photon, 1, 1);
  auto const set_up = [&](std::string const& text) {
    ask_for(problem, text);
    Model const model(problem);
  };
  for (auto const& [text, cause] : cases) CHECK_THROWS_WITH(set_up(text), mentions(cause));
}

}  // namespace fluence::test
