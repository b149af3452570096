#include <cmath>

#include "app/program.hpp"
#include "library/results.hpp"

namespace fluence::test {

using transport::PrimaryParticle;

TEST_CASE("Each batch of a solver is a run of its own, to the bit, beside another solver") {
  Program const program;
  program.score_everything("30 MeV");
  Context const context;
  Problem const problem = Problem::read(program.path() / "in.toml");
  transport::Solver solver(context, problem);
  transport::Solver other(Context(), small_problem("transport"));
  Result const first = solver.run(7);
  Result const between = other.run(24);
  Result const second = solver.run(3, 42);
  Result const third = solver.run(7);

  auto const alone = [&](int events) { return Problem(problem).set("run.events", events); };
  CHECK(differing(first, run(context, alone(7)), "/tallies/") == no_dataset);
  CHECK(differing(between, run(context, small_problem("transport")), "/tallies/") == no_dataset);
  Result const expected = run(context, alone(3).set("run.seed", 42));
  CHECK(differing(second, expected, "/tallies/") == no_dataset);
  CHECK(differing(second, expected, "/input") == no_dataset);
  CHECK(differing(first, third, "/tallies/") != no_dataset);
}

TEST_CASE("Given primaries are transported as those of a beam, and grouped into events") {
  Program const program;
  std::vector<std::string> warnings;
  Context const context({.on_warning = [&](std::string const& text) { warnings.push_back(text); }});
  Problem problem = Problem::read(program.path() / "in.toml");
  problem.set("source.energy", "30 MeV").set("run.primaries_per_event", 1);
  problem.add("tallies.events", Value::table({{"name", "all"}, {"volumes", {"lead", "argon"}}}));
  transport::Solver solver(context, problem);

  std::vector<PrimaryParticle> primaries(4, {11, 30, {-22, 0, 0}, {2, 0, 0}});
  std::string const deposits = "tallies/events/all/energy_deposit";
  std::vector const each = solver.run(4, 5)[deposits].numbers();
  CHECK(solver.run(primaries, 5)[deposits].numbers() == each);
  primaries[1].joins_event = primaries[2].joins_event = true;
  std::vector const grouped = solver.run(primaries, 5)[deposits].numbers();
  REQUIRE(grouped.size() == 2);
  CHECK_THAT(grouped[0], WithinRel(each[0] + each[1] + each[2], 1e-12));
  CHECK(warnings.empty());

  for (PrimaryParticle const& bad : std::vector<PrimaryParticle>{{2212, 1, {}, {1, 0, 0}},
                                                                 {22, NAN, {}, {1, 0, 0}},
                                                                 {22, 1, {1e3, 0, 0}, {1, 0, 0}},
                                                                 {22, 1, {NAN, 0, 0}, {1, 0, 0}},
                                                                 {22, 1, {}, {}},
                                                                 {22, 1, {}, {1, 0, 0}, NAN}}) {
    primaries[3] = bad;
    CHECK_THROWS_WITH(solver.run(primaries), mentions("primary 3: "));
  }
  primaries = {{-11, 1, {}, {0, 1, 0}}};
  CHECK_THAT(solver.run(primaries)["tallies/energy/source"].number(), WithinRel(2.021998, 1e-6));
  CHECK(warnings.size() == 1);
  CHECK_THROWS_AS(transport::Solver(context, small_problem("radiation")), BadInput);
}

}  // namespace fluence::test
