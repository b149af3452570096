#include "transport/stepping/scored.hpp"

namespace fluence::test {

TEST_CASE("A muon that stops has gone its tabulated range, and decays a lifetime later") {
  constexpr std::uint64_t muons = 400;
  Problem problem = beam_into(make_stack("G4_WATER", 100, 1), Species::positive_muon, 50, muons);
  problem.range_cut = 10 * units::m;
  ask_for(problem, "[[times]]\nvolumes = 'G4_WATER'\nedges = '10 2207 1e6 ns'");
  Scored const run(problem);

  // Michel's positron has 35% of the mass, and the neutrinos have the rest.
  EnergyBalance const energy = run.results.balance();
  CHECK_THAT(energy.source / muons, WithinRel(50 + 105.658 + 0.511, 1e-5));
  CHECK_THAT(energy.neutrinos / muons, WithinAbs(0.65 * 105.658, 4 * 11.0 / std::sqrt(muons)));
  CHECK(energy.nuclear == 0);

  Estimates const times = run.means(run.named.times[0].block);
  CHECK_THAT(times.means[0], WithinRel(50, 0.01));
  double const delayed = times.means[1] + times.means[2];
  CHECK_THAT(times.means[2], WithinAbs(delayed / std::numbers::e, 4 * times.errors[2]));

  ask_for(problem, "[[fluences]]\nvolumes = 'G4_WATER'");
  Scored const lengths(problem);
  double const range = lengths.total(lengths.named.fluences[0].block,
                                     static_cast<std::uint32_t>(Species::positive_muon)) /
                       muons;
  CHECK_THAT(range, WithinRel(11.01, 0.01));  // Groom's
}

TEST_CASE("Boundaries within a material do not change what a muon deposits") {
  auto const deposit = [](int layers) {
    Tallies const tallies = simulate(beam_into(make_stack("G4_WATER", 5.0 / layers, layers),
                                               Species::positive_muon, 100, 1500))
                                .tallies;
    return tallies.per_primary(tallies.deposits());
  };
  Estimate const whole = deposit(1);
  Estimate const sliced = deposit(10);
  CHECK_THAT(sliced.mean, WithinAbs(whole.mean, 4 * std::hypot(whole.error, sliced.error)));
  CHECK(whole.error < 0.003 * whole.mean);
}

TEST_CASE("Muons decay in flight as time dilation says") {
  // A momentum of one mass, over one decay length.
  constexpr double length = 658.64 * units::m;
  constexpr std::uint64_t muons = 20000;
  Problem problem = beam_into(make_stack("G4_Galactic", 1, 1, length / 2), Species::negative_muon,
                              (std::numbers::sqrt2 - 1) * 105.658, muons);
  problem.scoring.exit_angle = {1, 1};
  Estimate const left = simulate(problem).tallies.per_primary({TallyLayout::transmitted});
  CHECK_THAT(left.mean, WithinAbs(1 / std::numbers::e, 4 * left.error));
  CHECK(left.error < 0.004);
}

TEST_CASE("A field turns a muon through the angle that its momentum gives") {
  Problem problem = beam_into(make_stack("G4_Galactic", 1, 1), Species::negative_muon, 1000, 1);
  problem.sources.beams[0].position = {};
  problem.field.uniform = {{0, 0, 1}, 1};
  problem.scoring.exit_angle = {1, 1};
  double const radius = std::sqrt(1000 * (1000 + 2 * 105.65838)) / 2.99792458;
  CHECK_THAT(simulate(problem).tallies.total({TallyLayout::exit_angle_sum}),
             WithinRel(std::asin(100 / radius), 1e-5));
}

TEST_CASE("Iron captures most of the muons that are put at rest in it") {
  Problem problem = beam_into(make_stack("G4_Fe", 100, 1), Species::negative_muon, 0, 300);
  problem.sources.beams[0].position = {50, 0, 0};
  EnergyBalance const energy = simulate(problem).balance();
  // 91% of them, each with its mass less the 1.7 MeV of its X-rays.
  CHECK_THAT(energy.nuclear / 300, WithinAbs(0.909 * 103.4, 4 * 29.7 / std::sqrt(300)));
  CHECK(energy.neutrinos > 0);
  CHECK(energy.deposited / 300 > 1.7);
}

TEST_CASE("With muons, no slots, sort or way of launching changes a bit") {
  Problem problem = beam_into(make_stack("G4_Pb", 1, 8, 30), Species::negative_muon, 80, 12);
  problem.sources.beams.push_back({{{1, 0, 0}, 2e4, Species::positive_muon}, {-1, 0, 0}});
  problem.sources.beams[1].share_before = 0.5;
  problem.physics.list = PhysicsList::standard;
  problem.field.uniform = {unit({1, 2, 3}), 1};
  ask_for(problem, "[depth]\nmax = '8 cm'\n[[times]]\nvolumes = 'G4_Pb'\nedges = '1 50 ns'");
  Results const first = simulate(problem);
  for (SteppingOptions const& options : std::vector<SteppingOptions>{
           {1},
           {5, SortKey::volume, "advance", 1, true},
           {300, SortKey::particle, "interact", 3, false, LaunchMode::graph},
           {300, SortKey::action, "advance", 1, false, LaunchMode::synchronised, 7}}) {
    problem.stepping = options;
    Results const again = simulate(problem);
    CHECK(again.tallies.sums() == first.tallies.sums());
    CHECK(again.counters.steps == first.counters.steps);
    CHECK(again.counters.tracks == first.counters.tracks);
  }
}

TEST_CASE("A run without muons has no tables, queues or launches for them") {
  use_device();
  Problem const problem = beam_into(make_stack("G4_Pb", 1, 1), Species::electron, 100, 1);
  Model const model(problem);
  CHECK(model.view().physics.muon_rows.size == 0);
  CHECK_THAT(Stepper::describe_step(problem.stepping, model.view()), !mentions("muon"));
  exec::Profile profile;
  Simulation simulation(parallel::World::alone(), model, profile);
  State const& state = simulation.stepper().pool().state();
  CHECK(state.queues.size == (ShowerProcesses::size + 5) * state.slot_count());
}

}  // namespace fluence::test
