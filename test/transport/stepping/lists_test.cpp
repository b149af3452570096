#include "transport/stepping/scored.hpp"

namespace fluence::test {
namespace {

Problem with_physics(Problem problem, std::string const& input = "") {
  Scratch const scratch;
  problem.physics = read_physics_settings(io::Section::load(scratch.write("in.toml", input), {}),
                                          problem.detector);
  return problem;
}

Problem electrons_into(double thickness, double energy, std::string const& input = "") {
  return with_physics(beam_into(make_stack("G4_Si", thickness, 1), Species::electron, energy, 1),
                      input);
}

MediumSettings chosen_for(Problem const& problem) {
  return choose_physics(problem, Geometry(problem.detector)).volumes[0];
}

}  // namespace

TEST_CASE("The list follows the energy, the volumes and the tallies, unless it is stated") {
  auto const list = [](Problem const& problem) { return chosen_for(problem).options.list; };
  CHECK(list(electrons_into(1, 10)) == PhysicsList::precise);
  CHECK(list(electrons_into(1, 1000)) == PhysicsList::standard);
  CHECK(list(electrons_into(0.03, 1000)) == PhysicsList::precise);
  CHECK(list(electrons_into(0.03, 1, "physics.list = 'fast'")) == PhysicsList::fast);
  CHECK(list(electrons_into(1, 1, "[[region]]\nvolumes = 'G4_Si'\nlist = 'standard'")) ==
        PhysicsList::standard);
  Problem binned = electrons_into(1, 1000);
  binned.scoring.depth = {100, 1};
  CHECK(list(binned) == PhysicsList::precise);

  CHECK(chosen_for(electrons_into(1, 1000)).options.rayleigh);
  CHECK(!chosen_for(electrons_into(1, 1, "physics.list = 'fast'")).options.rayleigh);
  CHECK(!chosen_for(electrons_into(1, 1, "physics.rayleigh = false")).options.rayleigh);
}

TEST_CASE("Cuts follow the problem, unless they are stated") {
  // By ESTAR, a range of 0.7 mm in silicon is that of 0.4 MeV, and 20 um that of 45 keV.
  CHECK(chosen_for(electrons_into(1, 1000)).electron_cut > 0.4);
  CHECK(chosen_for(electrons_into(0.002, 1000)).electron_cut < 0.045 / 2);
  CHECK(chosen_for(electrons_into(1, 0.1)).electron_cut < 0.002);
  CHECK(chosen_for(electrons_into(1, 0.1)).photon_cut < 0.001);
  CHECK(chosen_for(electrons_into(0.002, 0.1, "physics.list = 'fast'")).electron_cut > 0.4);
  Problem stated = electrons_into(0.002, 0.1);
  stated.detector.volumes[0].cuts.electron = 0.07;
  CHECK(chosen_for(stated).electron_cut > 0.4);
}

TEST_CASE("The wall around a daughter counts as thin") {
  Detector detector;
  add_volume(detector, "G4_SODIUM_IODIDE", make_box({4, 4, 4}));
  add_volume(detector, "G4_Al", make_box({4.02, 4.02, 4.02}), {{0, {}}});
  add_volume(detector, "G4_AIR", make_box({50, 50, 50}), {{1, {}}});
  Problem const problem = with_physics(beam_into(detector, Species::photon, 1, 1));
  std::vector const volumes = choose_physics(problem, Geometry(detector)).volumes;
  CHECK(volumes[0].thickness > 1);
  CHECK((volumes[1].thickness > 0.01 && volumes[1].thickness < 0.04));
}

TEST_CASE("A region's step limit holds in every list") {
  std::string const list = GENERATE("fast", "standard", "precise");
  Problem problem = electrons_into(
      1, 500, "physics.list = '" + list + "'\n[[region]]\nvolumes = 'G4_Si'\nstep_limit = '10 um'");
  Results const results = simulate(problem);
  double const path = results.tallies.total({TallyLayout::length(0)});
  CHECK(path >= 1);
  CHECK(results.counters.steps >= path / 1e-3);
}

TEST_CASE("The precise list gives the same bits however it is scheduled") {
  Problem problem =
      with_physics(beam_into(make_stack("G4_PbWO4", 0.05, 8, 3), Species::positron, 3, 60),
                   "[[region]]\nvolumes = 'G4_Galactic'\nlist = 'fast'\n[[region]]\nvolumes = "
                   "'G4_PbWO4'\nlist = 'precise'");
  if (GENERATE(false, true)) problem.field.uniform = {unit({1, 2, 3}), 2};
  Results const first = simulate(problem);
  problem.stepping = {3, SortKey::shuffle, "advance", 1, true, LaunchMode::graph, 5};
  CHECK(simulate(problem).tallies.sums() == first.tallies.sums());
}

TEST_CASE("With the precise list, aluminium reflects electrons as measured, in one layer or many") {
  // Lockwood et al., SAND80-1968, found an albedo of 0.136 in number at 0.109 MeV.
  int const layers = GENERATE(1, 40);
  Problem problem = with_physics(
      beam_into(make_stack("G4_Al", 0.01 / layers, layers), Species::electron, 0.109, 6000));
  problem.scoring.exit_angle = {1, 1};
  auto const [albedo, error] = simulate(problem).tallies.per_primary({TallyLayout::backscattered});
  CHECK_THAT(albedo, WithinAbs(0.136, 0.005 + 3 * error));
}

}  // namespace fluence::test
