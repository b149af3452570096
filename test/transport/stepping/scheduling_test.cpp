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
  problem.rayleigh = true;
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

TEST_CASE("Slots and sorting leave every bit of the tallies alone, and the seed does not") {
  Problem problem = busy_problem();
  Results const first = simulate(problem);
  for (std::uint32_t const slots : {1, 64, 1000, 1 << 20}) {
    problem.stepping.track_slots = slots;
    CAPTURE(slots);
    CHECK(same_bits(simulate(problem), first));
  }
  for (SortKey const key :
       {SortKey::shuffle, SortKey::particle, SortKey::action, SortKey::volume}) {
    problem.stepping = {300, key};
    CAPTURE(key);
    CHECK(same_bits(simulate(problem), first));
  }
  ++problem.seed;
  CHECK(!same_bits(simulate(problem), first));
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
  problem.stepping = {2, SortKey::volume};
  exec::Profile profile;
  Model const model(problem);
  Simulation simulation(model, 0, 1, profile);
  Stepper& stepper = simulation.stepper();
  std::uint32_t const first_capacity = stepper.stack_capacity();
  std::uint64_t allocated_in_steps = 0;
  do {
    std::uint64_t const before = exec::allocation_count();
    for (int i = 0; i < 8; ++i) stepper.step();
    allocated_in_steps += exec::allocation_count() - before;
  } while (stepper.has_work());
  CHECK(allocated_in_steps == 0);
  CHECK(stepper.stack_capacity() > first_capacity);
}

}  // namespace fluence::test
