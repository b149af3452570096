#include "transport/stepping/scored.hpp"

/// The example of docs/extending.md, in a build whose list of processes has it.
namespace fluence::test {

TEST_CASE("An added process gets its action, its timing and its place among the stages") {
  use_device();
  Problem const problem = beam_into(make_stack("G4_Pb", 1, 1), Species::photon, 14, 1);
  Model const model(problem);
  CHECK_THAT(Stepper::describe_step(problem.stepping, model.view()), mentions("giant_resonance"));

  exec::Profile profile;
  Simulation(parallel::World::alone(), model, profile).run();
  CHECK(std::ranges::count(profile.totals(), "giant_resonance", &exec::PhaseTime::name) == 1);

  Scratch const scratch;
  auto const input =
      io::Section::load(scratch.write("in.toml", "sort_before='giant_resonance'"), {});
  CHECK(read_stepping(input, {}).sort_before == "giant_resonance");
}

TEST_CASE("An added process happens as often as its cross section says, and all its products fly") {
  // At the peak of lead's resonance, each absorption gives three photons of (13.74 - 8) / 3 MeV.
  constexpr double energy = 13.74;
  constexpr double thickness = 0.05;
  Problem problem = beam_into(make_stack("G4_Pb", thickness, 1), Species::photon, energy, 100000);
  ask_for(problem,
          "[[spectra]]\nleaving = 'world'\nmin = '1.913 MeV'\nmax = '1.914 MeV'\nbins = 1");
  Scored const run(problem);
  Estimates const photons =
      run.means(run.named.spectra[0].block, static_cast<std::uint32_t>(Species::photon));

  double const peak = 2 * 60e-27 * 82 * 125.2 / 207.2 / (pi * 5);  // cm^2, by the sum rule
  double const atoms = 11.35 * 6.022e23 / 207.2;
  double const surviving =
      0.98 * 0.94;  // of the beam on its way in, and the products on theirs out
  CHECK_THAT(photons.means[1],
             WithinAbs(3 * peak * atoms * thickness * surviving, 4 * photons.errors[1]));
  CHECK(photons.errors[1] < 0.15 * photons.means[1]);
}

TEST_CASE("Interactions with no products or with many lose nothing in few slots") {
  // Below 8 MeV the example has no products, and above 14 MeV it has four.
  double const energy = GENERATE(7.9, 15.0);
  Problem problem = beam_into(make_stack("G4_Pb", 3, 1), Species::photon, energy, 1000);
  Results const roomy = simulate(problem);
  problem.stepping.track_slots = 2;
  Results const cramped = simulate(problem);
  CHECK(cramped.tallies.sums() == roomy.tallies.sums());
  CHECK(cramped.counters.tracks == roomy.counters.tracks);
}

}  // namespace fluence::test
