#include "transport/stepping/shower.hpp"

namespace fluence::test {
namespace {

void check_agreement(Estimate a, Estimate b) {
  CHECK_THAT(a.mean, WithinAbs(b.mean, 4 * std::hypot(a.error, b.error)));
}

}  // namespace

TEST_CASE("Photons are attenuated as NIST's XCOM gives") {
  struct Point {
    char const* material;
    double energy;
    double per_cm;  // with coherent scattering
  };
  auto const [material, energy, per_cm] =
      GENERATE(Point{"G4_WATER", 1, 0.07072}, Point{"G4_Pb", 0.1, 5.549 * 11.35},
               Point{"G4_Al", 10, 0.02318 * 2.699});
  Problem problem = beam_into(make_stack(material, 1 / per_cm, 1), Species::photon, energy, 100000);
  problem.physics.rayleigh = true;
  problem.scoring.exit_angle = {1, 1e-9};
  Tallies const tallies = simulate(problem).tallies;
  double const undeflected = tallies.per_primary({tallies.layout().first_angle()}).mean;
  CAPTURE(material);
  CHECK_THAT(-std::log(undeflected), WithinRel(1, 0.025));  // 0.4% is statistical
}

TEST_CASE("With no secondaries, an electron deposits its stopping power from NIST's ESTAR") {
  Problem problem = beam_into(make_stack("G4_WATER", 0.1, 1), Species::electron, 10, 400000);
  problem.msc = false;
  problem.range_cut = 1 * units::km;
  Tallies const tallies = simulate(problem).tallies;
  CHECK_THAT(tallies.per_primary({TallyLayout::length(0)}).mean, WithinRel(0.1, 1e-7));
  CHECK_THAT(tallies.per_primary({TallyLayout::deposit(0)}).mean, WithinRel(0.1 * 2.149, 0.01));
}

TEST_CASE("In an endless medium, multiple scattering changes no interaction rate") {
  Problem problem = beam_into(make_stack("G4_Pb", 0.2, 400), Species::electron, 8, 40000);
  problem.sources.beams[0].position = {40.1, 0, 0};  // the layers make the scattering limit act
  double const scattered = simulate(problem).counters.tracks;
  problem.msc = false;
  CHECK_THAT(scattered / simulate(problem).counters.tracks, WithinAbs(1, 0.012));  // 4 errors
}

TEST_CASE("A stopped positron gives up two rest masses") {
  Problem problem = beam_into(make_stack("G4_Pb", 100, 1), Species::positron, lowest_energy, 100);
  problem.sources.beams[0].position = {50, 0, 0};
  CHECK_THAT(simulate(problem).balance().deposited,
             WithinRel(100 * (0.001 + 2 * 0.51099895), 1e-12));
}

TEST_CASE("The slowest electrons and positrons cross a vacuum, and stop in what lies beyond") {
  Species const species = GENERATE(Species::electron, Species::positron);
  Problem const problem = beam_into(make_stack("G4_Si", 1, 1), species, lowest_energy, 10);
  Tallies const tallies = simulate(problem).tallies;
  CHECK(tallies.total({TallyLayout::deposit(1)}) == 0);
  CHECK(tallies.total({TallyLayout::deposit(0)}) > 0.999999 * 10 * lowest_energy);
  CHECK(tallies.total({TallyLayout::length(1)}) > 0.999999 * 10);
}

TEST_CASE("A slow electron loses little in a thin gas that is far shorter than its range") {
  // At 1 keV its range is some 5 ug/cm^2, and this layer has 0.05.
  Problem problem = beam_into(make_stack("G4_AIR", 10, 1), Species::electron, 0.001001, 200);
  Material& air = problem.detector.materials[0];
  air = make_material({"thin air", 5e-9, air.constituents, MatterState::gas});
  double const deposit = simulate(problem).tallies.per_primary({TallyLayout::deposit(0)}).mean;
  CHECK(deposit > 0.002 * lowest_energy);
  CHECK(deposit < 0.02 * lowest_energy);
}

TEST_CASE("Showers balance at both ends of the energy range") {
  Species const species = GENERATE(Species::electron, Species::positron, Species::photon);
  double const energy = GENERATE(lowest_energy, highest_energy);
  Problem const problem = beam_into(make_stack("G4_U", 0.1, 5), species, energy, 200);
  EnergyBalance const balance = simulate(problem).balance();
  CHECK(balance.deposited > 0);
  CHECK(balance.killed == 0);
}

TEST_CASE("A slab scores what the same slab cut in ten does") {
  Problem whole = beam_into(make_stack("G4_Fe", 5, 1), Species::electron, 100, 2000);
  whole.field.uniform.strength = GENERATE(0, 3);
  whole.sources.beams[0].position.x = -1e-3;
  Problem cut = whole;
  cut.detector = make_stack("G4_Fe", 0.5, 10);
  Tallies const one = simulate(whole).tallies;
  Tallies const ten = simulate(cut).tallies;
  for (std::uint32_t const index : {TallyLayout::deposit(0), TallyLayout::length(0)}) {
    check_agreement(one.per_primary({index}), ten.per_primary({index}));
  }
  CHECK(ten.total({TallyLayout::stuck_tracks}) == 0);
}

TEST_CASE("A field bends an electron through the angle of its circle") {
  Problem problem = beam_into(make_stack("G4_Galactic", 1, 50), Species::electron, 1000, 1);
  problem.field.uniform.strength = 1;
  problem.scoring.exit_angle = {1, pi};
  double const radius = problem.sources.beams[0].particle.momentum() / 2.99792458;
  CHECK_THAT(simulate(problem).tallies.total({TallyLayout::exit_angle_sum}),
             WithinRel(std::asin(101 / radius), 1e-5));
}

TEST_CASE("A looper is killed and counted with its energy, but a spiral that drifts out is not") {
  Problem problem = beam_into(make_stack("G4_Galactic", 1, 1), Species::positron, 1, 3);
  problem.field.uniform.strength = 1;
  problem.sources.beams[0].position.x =
      GENERATE(-10, 0.01);  // clear of any boundary, and circling through one
  Results const trapped = simulate(problem);
  CHECK(trapped.tallies.total({TallyLayout::looping_tracks}) == 3);
  CHECK_THAT(trapped.balance().killed, WithinRel(3 * (1 + 2 * electron_mass), 1e-12));

  problem.sources.beams[0].particle.direction = unit({1, 0, 0.3});
  CHECK(simulate(problem).balance().killed == 0);
}

TEST_CASE("A region's cuts apply unless the input sets one for all") {
  Problem problem = beam_into(make_stack("G4_Pb", 1, 1), Species::electron, 1, 1);
  auto const electron_cut = [&] { return Model(problem).view().medium_at({0, 0}).electron_cut; };
  double const usual = electron_cut();
  problem.detector.volumes[0].cuts.electron = 0.01 * units::mm;
  CHECK(electron_cut() < usual / 5);
  problem.range_cut = 0.7 * units::mm;
  CHECK(electron_cut() == usual);
}

}  // namespace fluence::test
