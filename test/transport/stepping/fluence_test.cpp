#include <array>

#include "transport/stepping/scored.hpp"
#include "transport/tally/cubic_volume.hpp"

/// Fluences, times and time windows. The sums of a fluence tally are track lengths.
namespace fluence::test {
namespace {

constexpr auto photon_score = static_cast<std::uint32_t>(Species::photon);
constexpr auto electron_score = static_cast<std::uint32_t>(Species::electron);
constexpr double light_speed = 29.9792458;  // cm/ns

}  // namespace

TEST_CASE("The cubic volume of a logical volume is that of all its copies, less their daughters") {
  Detector detector;
  add_volume(detector, "G4_Pb", make_sphere({0, 0.4}, {0, 2 * pi}, {0, pi}));
  add_volume(detector, "G4_Al", make_box({0.5, 1, 2}), {{0, {}}});
  add_volume(detector, "G4_Fe", make_box({1.5, 1, 2}), {{1, {{-1, 0, 0}}}});
  detector.volumes.back().row = transport::Row{{1, 0, 0}, -1.5, 1, 3};
  add_volume(detector, "G4_Cu", make_cone(2, {0.99, 1}, {0.99, 1}, {0, 2 * pi}));
  add_volume(detector, "G4_Au", make_box({1, 1, 1}));
  add_volume(detector, "G4_Galactic", make_box({9, 9, 9}),
             {{2, {}},
              {2, {{4, 0, 0}}},
              {3, {{0, 5, 0}}},
              {4, {{0, -5, 0}}},
              {4, {{5, -5, 0}}, 1, make_box({1, 2, 0.25})}});
  std::vector<double> const found = cubic_volumes(detector, {{0}, {1}, {2}, {3}, {4}, {0, 1}, {5}});
  double const balls = 6 * 4 * pi / 3 * 0.064;
  double const tube = 4 * pi * (1 - 0.99 * 0.99);
  CHECK_THAT(found[0], WithinRel(balls, 1e-12));
  CHECK_THAT(found[1], WithinRel(48 - balls, 1e-12));
  CHECK(found[2] == 0);
  CHECK_THAT(found[3], WithinRel(tube, 1e-12));
  CHECK_THAT(found[4], WithinRel(12, 1e-9));
  CHECK_THAT(found[5], WithinRel(48, 1e-12));
  CHECK_THAT(found[6], WithinRel(18 * 18 * 18 - 60 - tube, 1e-12));
}

TEST_CASE("Sections of cones and spheres have the cubic volumes of solid geometry") {
  Detector detector;
  add_volume(detector, "G4_Pb", make_cone(1.5, {0, 1}, {1, 2}, {1, 1.5 * pi}));
  add_volume(detector, "G4_Al", make_sphere({1, 2}, {-1, pi / 3}, {0, pi}));
  add_volume(detector, "G4_Fe", make_sphere({0, 2}, {0, 2 * pi}, {0, pi / 3}));  // by quadrature
  add_volume(detector, "G4_Cu", make_box({3, 3, 3}), {{2, {}}});
  add_volume(detector, "G4_Galactic", make_box({19, 19, 19}),
             {{0, {{-9, 0, 0}}}, {1, {{9, 0, 0}}}, {3, {}}});
  std::vector<double> const found = cubic_volumes(detector, {{0}, {1}, {2}, {3}});
  CHECK_THAT(found[0], WithinRel(0.75 * (7 * pi - pi), 1e-12));
  CHECK_THAT(found[1], WithinRel(4 * pi / 3 * 7 / 6, 1e-12));
  CHECK_THAT(found[2], WithinRel(8 * pi / 3, 1e-3));
  CHECK_THAT(found[3], WithinRel(216 - 8 * pi / 3, 1e-3));
}

TEST_CASE("Unscattered photons have the track length that NIST's XCOM gives") {
  constexpr double attenuation = 0.07066;  // 1/cm, in water at 1 MeV without coherent scattering
  Problem problem = beam_into(make_stack("G4_WATER", 10, 3), Species::photon, 1, 10000);
  ask_for(problem, R"(
meshes = [{x_edges = '0 2 15 30 cm', y_edges = '-1 1 cm', z_edges = '-1 1 cm'}]
fluences = [{volumes = 'G4_WATER', edges = '0.5 1 MeV'}, {mesh = '0', edges = '0.5 1 MeV'}])");
  Scored const run(problem);
  auto const check = [&](std::uint32_t tally, std::uint32_t row, double from, double to) {
    Estimates const lengths = run.means(run.named.fluences[tally].block, photon_score);
    std::uint32_t const bin = 3 * row + 2;
    CHECK_THAT(
        lengths.means.at(bin),
        WithinAbs((std::exp(-attenuation * from) - std::exp(-attenuation * to)) / attenuation,
                  4 * lengths.errors.at(bin)));
    CHECK(lengths.errors.at(bin) < 0.03 * lengths.means.at(bin));
  };
  check(0, 0, 0, 30);
  check(1, 0, 0, 2);
  check(1, 1, 2, 15);
  check(1, 2, 15, 30);
}

TEST_CASE("An electron's path between two energies is the difference of ESTAR's ranges") {
  // With no secondaries it slows down continuously, in steps that cross several bins. ESTAR's
  // ranges in water at 20, 30, 50, 70 and 100 keV are in cm.
  constexpr std::array ranges{8.566e-4, 1.756e-3, 4.320e-3, 7.762e-3, 1.431e-2};
  Problem problem = beam_into(make_stack("G4_WATER", 1, 1), Species::electron, 0.1, 500);
  problem.sources.beams[0].position.x = 0.5;
  problem.range_cut = 1;
  ask_for(problem, "fluences = [{volumes = 'G4_WATER', edges = '20 30 50 70 100 keV'}]");
  Scored const run(problem);
  std::vector<double> const lengths = run.means(run.named.fluences[0].block, electron_score).means;
  for (std::size_t i = 0; i < 4; ++i) {
    CHECK_THAT(lengths.at(i + 1), WithinRel(ranges.at(i + 1) - ranges.at(i), 0.02));
  }
  CHECK(lengths.at(5) == 0);
}

TEST_CASE("The charged fluences of a shower add up to the volumes' track lengths") {
  Problem problem = beam_into(make_stack("G4_Al", 1, 4), Species::positron, 30, 20);
  problem.field.uniform.strength = GENERATE(0, 2);
  ask_for(problem, R"(meshes = [{min = '0 -50 -50 cm', max = '4 50 50 cm', bins = [7, 2, 2]}]
fluences = [{volumes = '*', scale = 'log', max = '20 MeV'}, {mesh = '0', max = '20 MeV'}])");
  Scored const run(problem);
  Tallies const& tallies = run.results.tallies;
  double const expected = tallies.per_primary({TallyLayout::length(0)}).mean;
  double in_volume = 0;
  double in_mesh = 0;
  for (Species const species : {Species::electron, Species::positron}) {
    auto const score = static_cast<std::uint32_t>(species);
    in_volume += tallies.per_primary(run.named.fluences[0].block, score, 52).means.at(0);
    in_mesh += run.total(run.named.fluences[1].block, score) / 20;
  }
  CHECK_THAT(in_volume, WithinRel(expected, 1e-12));
  CHECK_THAT(in_mesh, WithinRel(expected, 1e-4));
}

TEST_CASE("A time window holds the part of a flight that lies within it") {
  Species const species = GENERATE(Species::photon, Species::electron);
  Problem problem = beam_into(make_stack("G4_Galactic", 100, 1), species, electron_mass, 2);
  problem.detector.volumes[0].name = "gap";
  problem.sources.beams[0].time = 10;
  double const speed = light_speed * (species == Species::photon ? 1 : std::sqrt(0.75));
  ask_for(problem, R"(
meshes = [{x_edges = '0 40 100 cm', y_edges = '-1 1 cm', z_edges = '-1 1 cm'}]
fluences = [{mesh = '0', time_window = '11 12 ns'}]
spectra = [{entering = 'gap', max = '1 MeV', time_window = '10.03 10.04 ns'},
           {entering = 'gap', max = '1 MeV', time_window = '10.04 20 ns'}])");
  Scored const run(problem);
  auto const score = static_cast<std::uint32_t>(species);
  std::vector<double> const lengths = run.means(run.named.fluences[0].block, score).means;
  CHECK_THAT(lengths.at(0), WithinRel(41 - speed, 1e-6));  // it starts at x = -1
  CHECK_THAT(lengths.at(1), WithinRel(2 * speed - 41, 1e-6));
  CHECK(run.total(run.named.spectra[0].block, score) == 2);
  CHECK(run.total(run.named.spectra[1].block, score) == 0);
}

TEST_CASE("A fast electron deposits in time as it does in depth, and windows agree with bins") {
  // Without secondaries or scattering it moves at the speed of light, 5 mm in each bin.
  Problem problem = beam_into(make_stack("G4_He", 1, 4), Species::electron, 1e4, 5);
  problem.msc = false;
  problem.range_cut = 1e4 * units::km;
  problem.sources.beams[0].time = -2 / light_speed;
  ask_for(problem, R"(
times = [{volumes = 'G4_He', min = '-33.3564095 ps', max = '100.0692286 ps', bins = 8}]
birks = [{volumes = 'G4_He', constant = '100 cm/MeV'}]
cells = [{volumes = 'G4_He'}, {volumes = 'G4_He', time_window = '0 50.0346143 ps'}]
events = [{volumes = 'G4_He', time_window = '0 50.0346143 ps'}]
meshes = [{min = '0 -1 -1 cm', max = '4 1 1 cm', bins = [1, 1, 1], time_window = '0 50.0346143 ps'}])");
  Scored const run(problem);
  for (std::uint32_t const score : {deposit_score, visible_score}) {
    std::vector<double> const layers = run.means(run.named.cells[0].block, score).means;
    std::vector<double> const times = run.means(run.named.times[0].block, score).means;
    REQUIRE(layers.at(1) > 0);
    for (std::size_t i = 0; i < 8; ++i)
      CHECK_THAT(times.at(i + 1), WithinRel(layers[i / 2] / 2, 1e-5));
    auto const in_window = WithinRel(5 * (layers[1] + layers[2] / 2), 1e-5);
    CHECK_THAT(run.total(run.named.cells[1].block, score), in_window);
    CHECK_THAT(run.total(run.named.events[0].block, score), in_window);
    if (score == deposit_score) CHECK_THAT(run.total(run.named.meshes[0].block), in_window);
  }
}

TEST_CASE("A shower's deposits against time add up, and none comes sooner than light could") {
  Problem problem = beam_into(make_stack("G4_Pb", 1, 3), Species::photon, 20, 50);
  ask_for(problem, R"(times = [{volumes = 'G4_Pb', edges = '33.3 40 50 70 100 ps'}]
cells = [{volumes = 'G4_Pb', time_window = '-1 0.1 ns'}])");
  Scored const run(problem);
  CHECK(run.means(run.named.times[0].block).means.at(0) == 0);
  CHECK_THAT(run.total(run.named.times[0].block),
             WithinRel(run.results.tallies.total({TallyLayout::deposit(0)}), 1e-12));
  std::vector<double> const early = run.means(run.named.cells[0].block).means;
  CHECK(early.at(1) > 0);
  CHECK(early.at(2) == 0);  // it is 3 cm from the source
}

}  // namespace fluence::test
