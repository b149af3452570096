#include "transport/stepping/shower.hpp"

namespace fluence::test {
namespace {

std::string names_in_order(std::vector<Action> const& actions) {
  std::string names;
  for (Action const& action : in_running_order(actions)) names += action.name;
  return names;
}

/// Uses every process, the field and every tally.
Problem busy_problem() {
  Problem problem = beam_into(make_stack("G4_PbWO4", 0.5, 8, 3), Species::positron, 200, 20);
  problem.physics.rayleigh = true;
  problem.field.uniform = {unit({1, 2, 3}), 2};
  problem.scoring = {{10, 4}, {10, 2}, {10, 1}};
  return problem;
}

bool same_bits(Results const& a, Results const& b) {
  return a.tallies.sums() == b.tallies.sums() && a.counters.steps == b.counters.steps &&
         a.counters.tracks == b.counters.tracks;
}

}  // namespace

TEST_CASE("Actions run in their declared order") {
  CHECK(names_in_order({{"c", {"b"}}, {"a"}, {"b", {"a"}}, {"d"}}) == "abcd");
  CHECK(names_in_order({{"a"}, {"b", {"a"}}, {"s", {"a"}, {"b"}}}) == "asb");
  CHECK_THROWS_WITH(names_in_order({{"a", {"b"}}, {"b", {"a"}}}), mentions("cycle"));
  CHECK_THROWS_WITH(names_in_order({{"a", {"typo"}}}), mentions("typo"));
}

TEST_CASE("Slots leave every bit of the tallies alone, and the seed does not") {
  Problem problem = busy_problem();
  Results const first = simulate(problem);
  for (std::uint32_t const slots : {1, 64, 1000, 1 << 20}) {
    problem.stepping.track_slots = slots;
    CAPTURE(slots);
    CHECK(same_bits(simulate(problem), first));
  }
  ++problem.seed;
  CHECK(!same_bits(simulate(problem), first));
}

TEST_CASE("No sort, wherever it stands, and no way of launching changes a bit") {
  Problem problem = busy_problem();
  Results const first = simulate(problem);
  auto const check_with = [&](SteppingOptions const& options) {
    problem.stepping = options;
    CHECK(same_bits(simulate(problem), first));
  };
  for (SortKey const key : {SortKey::shuffle, SortKey::particle, SortKey::action, SortKey::volume,
                            SortKey::interaction, SortKey::energy}) {
    for (char const* const stage : {"plan", "start_tracks", "advance", "interact", "compton"}) {
      CAPTURE(key, stage);
      check_with({300, key, stage, 3, false, LaunchMode::graph});
    }
    check_with({10, key, "advance", 1, true});  // so few slots that the stack fills
  }
  for (std::uint32_t const steps : {1, 2, 32}) {
    check_with({300, SortKey::none, "advance", 1, false, LaunchMode::synchronised, steps});
  }
  check_with({16, std::nullopt, "advance", 1, false, std::nullopt});
}

TEST_CASE("A sort puts each queue in the order of its key") {
  use_device();
  constexpr std::uint32_t slots = 6;
  QueueCounters counters;
  counters.size(Queue::photons) = 2;
  counters.size(Queue::charged) = 3;
  counters.advancing = 5;
  exec::Uploader memory;
  State state;
  state.counters = memory.zeros<QueueCounters>(1).data;
  exec::copy_bytes(state.counters, &counters, sizeof counters);
  state.slots = memory.zeros<Slot>(slots);
  state.queues = memory.zeros<std::uint32_t>(std::size_t{queue_count} * slots);
  std::vector<Slot> tracks;
  for (auto const& [energy, volume] :
       {std::pair{9.0, 7}, {3, 200}, {1, 8}, {0, 0}, {0.1, 250}, {30, 1}}) {
    tracks.emplace_back().energy = energy;
    tracks.back().volume = volume;
  }
  exec::upload(state.slots, tracks);
  using Words = std::vector<std::uint32_t>;
  Span const lists =
      state.queues.subspan(static_cast<std::uint32_t>(Queue::photons) * slots, 3 * slots);
  exec::upload(lists, Words{4, 1, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 2, 5, 0, 0, 0, 0});

  std::uint32_t const volumes = GENERATE(256, 1000);
  auto const sorted = [&](SortKey key, bool compact) {
    Sorter(state, {Queue::photons, 2}, key, compact, volumes).sort();
    Words const all = exec::download(lists);
    return Words{all[0], all[1], all[12], all[13], all[14]};
  };
  CHECK(sorted(SortKey::action, false) == Words{1, 4, 0, 2, 5});
  CHECK(sorted(SortKey::energy, false) == Words{4, 1, 2, 0, 5});
  CHECK(sorted(SortKey::volume, false) == Words{1, 4, 5, 0, 2});
  CHECK(sorted(SortKey::energy, true) == Words{0, 1, 2, 3, 4});
  CHECK(exec::download(state.slots)[3].energy == 9);
}

TEST_CASE("The tuner finds the fastest schedule, though the load drifts") {
  std::vector<double> const rates{100, 60, 104, 101};
  Tuner tuner(rates.size());
  int turns = 0;
  for (; !tuner.is_settled(); ++turns) tuner.record(rates[tuner.choice()] * (1 + 0.2 * turns), 1);
  CHECK(tuner.choice() == 2);
  CHECK(turns == 8 + 6 + 6);  // the slow one is dropped after a round
}

TEST_CASE("The actions share the time of the graphs, in which they cannot be timed") {
  use_device();
  Problem problem = busy_problem();
  problem.stepping.launch = LaunchMode::graph;
  exec::Profile profile;
  Model const model(problem);
  Simulation(parallel::World::alone(), model, profile).run();
  std::map<std::string, double> seconds;
  for (auto const& [name, time] : profile.totals()) seconds[name] = time;
  double const graphs = seconds.at("graph");
  for (char const* const whole : {"run", "step", "graph"}) seconds.erase(whole);
  double sum = 0;
  for (auto const& [name, time] : seconds) sum += time;
  CHECK(seconds.at("advance_charged") > 0);
  CHECK_THAT(sum, WithinRel(graphs, 0.01));
}

TEST_CASE("A 1 TeV electron in lead loses nothing with 64 slots") {
  Problem problem = beam_into(make_stack("G4_Pb", 200, 1, 200), Species::electron, units::tev, 1);
  problem.sources.beams[0].position = {100, 0, 0};
  problem.stepping.track_slots = 64;
  Results const cramped = simulate(problem);
  CHECK_THAT(cramped.balance().deposited, WithinRel(units::tev, 1e-12));
  problem.stepping.track_slots = 1 << 16;
  CHECK(same_bits(cramped, simulate(problem)));
}

TEST_CASE("A step allocates nothing; a full stack grows between steps") {
  use_device();
  Problem problem = busy_problem();
  problem.stepping = {2, GENERATE(SortKey::volume, SortKey::energy, SortKey::action)};
  problem.stepping.launch = GENERATE(LaunchMode::streamed, LaunchMode::graph);
  exec::Profile profile;
  Model const model(problem);
  Simulation simulation(parallel::World::alone(), model, profile);
  Stepper& stepper = simulation.stepper();
  stepper.give(problem.primary_range());
  std::uint32_t const first_capacity = stepper.pool().counters().stack_capacity;
  std::uint64_t allocated_in_steps = 0;
  do {
    std::uint64_t const before = exec::allocation_count();
    stepper.step();
    allocated_in_steps += exec::allocation_count() - before;
    stepper.catch_up();
  } while (stepper.has_work());
  CHECK(allocated_in_steps == 0);
  CHECK(stepper.pool().counters().stack_capacity > first_capacity);
}

TEST_CASE("In a bright scintillator, a batch of steps starts no more than a batch of light") {
  use_device();
  constexpr double primaries_in_batch = 100;
  Problem problem = beam_into(make_stack("G4_Si", 1, 1), Species::electron, 1, 4000);
  problem.physics.optical = problem.tallies.light = true;
  for (Material& material : problem.detector.materials) {
    material.properties.curves["SCINTILLATIONCOMPONENT1"] = {{3 * units::ev}, {1}};
    material.properties.constants["SCINTILLATIONTIMECONSTANT1"] = {1};
    material.properties.constants["SCINTILLATIONYIELD"] = {LightTransport::most_photons() /
                                                           primaries_in_batch};
  }
  exec::Profile profile;
  Model const model(problem);
  Simulation simulation(parallel::World::alone(), model, profile);
  Stepper& stepper = simulation.stepper();
  stepper.give(problem.primary_range());
  for (int batch = 1; batch <= 3; ++batch) {
    stepper.step();
    stepper.catch_up();
    CHECK_THAT(stepper.started(), WithinAbs(batch * primaries_in_batch, 1));
  }
}

}  // namespace fluence::test
