#include <mpi.h>

#include <csignal>

#include "app/program.hpp"
#include "exec/device.hpp"
#include "library/results.hpp"

namespace fluence::test {

TEST_CASE("A result in memory is the command line's, for both solvers") {
  Program const program;
  program.score_everything("30 MeV");
  program.edit("in.toml", "[run]", "[run]\nevents = 10");
  bool const is_transport = GENERATE(true, false);
  std::string const input =
      is_transport ? program.path() / "in.toml" : small_problem("radiation").source().name;
  REQUIRE(program.run("run " + input + " -o out.h5 --set checkpoint.interval=never").status == 0);
  Result const written(program.path() / "out.h5");
  Result const result = run(Context(), Problem::read(input).apply("checkpoint.interval=never"));
  std::vector<std::string> different = differing(result, written, "/");
  std::erase_if(different, [](std::string const& name) {
    return name.starts_with("/timings/") || name.starts_with("/ranks/") ||
           name.ends_with("seconds") || name.ends_with("wall_time");
  });
  if (is_transport || !exec::is_gpu()) {
    CHECK(different == no_dataset);
  } else {  // a GPU adds the flux in no fixed order, so runs agree only as far as they converge
    CHECK(result.names() == written.names());
    for (char const* name : {"zones/temperature", "zones/radiation_energy"}) {
      std::vector<double> const expected = written[name].numbers();
      std::vector<double> const found = result[name].numbers();
      for (std::size_t i = 0; i < expected.size(); ++i) {
        CHECK_THAT(found.at(i), WithinRel(expected[i], 1e-7));
      }
    }
  }

  result.save(program.path() / "saved.h5");
  CHECK(differing(Result(program.path() / "saved.h5"), result, "/") == no_dataset);
  CHECK_THROWS_WITH(result["inptu"], mentions("did you mean '/input'"));
  CHECK_THROWS_AS(result["input"].numbers(), Error);
}

TEST_CASE("A run reports through its Context, and takes no signal") {
  std::string notes;
  double fraction = 0;
  bool has_handler = false;
  Context const context({.on_note = [&](std::string const& text) { notes += text; },
                         .on_progress = [&](auto const& report) { fraction = report.fraction; },
                         .should_stop =
                             [&] {
                               struct sigaction action {};
                               sigaction(SIGUSR1, nullptr, &action);
                               has_handler = has_handler || action.sa_handler != SIG_IGN;
                               return false;
                             }});
  auto const earlier = std::signal(SIGUSR1, SIG_IGN);
  run(context, small_problem("radiation"));
  std::signal(SIGUSR1, earlier);
  CHECK_THAT(notes, mentions("Time per phase"));
  CHECK(fraction == 1);
  CHECK(!has_handler);
}

TEST_CASE("A run stops when asked, and one with a file resumes") {
  Scratch const scratch;
  Problem const problem = small_problem("transport");
  int polls = 0;
  Context const context({.should_stop = [&] { return ++polls == 2; }});
  CHECK_THROWS_AS(run(context, problem), Interrupted);
  polls = 0;
  RunOptions const options{.output = scratch.path() / "out.h5", .resume = true};
  CHECK_THROWS_AS(run(context, problem, options), Interrupted);
  Result const resumed = run(context, problem, options);
  CHECK(resumed["provenance/restarts"].number() == 1);
  CHECK(differing(resumed, run(context, problem), "/tallies/") == no_dataset);
}

TEST_CASE("Groups of ranks solve different problems at once", "[ranks]") {
  Context const all;
  int const colour = all.rank() == 0 ? 0 : 1;
  MPI_Comm part = MPI_COMM_NULL;
  MPI_Comm_split(MPI_COMM_WORLD, colour, 0, &part);
  Context const group({.communicator = MPI_Comm_c2f(part)});
  MPI_Comm_free(&part);
  REQUIRE(group.size() == (colour == 0 ? 1 : all.size() - 1));

  std::vector<std::string> const solvers{"transport", "radiation"};
  std::map<std::string, Result> results;
  for (int const turn : {colour, 1 - colour}) {
    results.emplace(solvers[turn], run(group, small_problem(solvers[turn])));
  }
  CHECK(results.at("transport")["ranks/primaries"].shape[0] == std::size_t(group.size()));
  CHECK(differing(results.at("transport"), run(all, small_problem("transport")), "/tallies/") ==
        no_dataset);
  std::vector const expected = run(all, small_problem("radiation"))["zones/temperature"].numbers();
  std::vector const found = results.at("radiation")["zones/temperature"].numbers();
  for (std::size_t z = 0; z < expected.size(); ++z) {
    CHECK_THAT(found.at(z), WithinRel(expected[z], 1e-6));
  }
}

TEST_CASE("One rank's fault or request to stop is thrown on all, which can go on", "[ranks]") {
  bool stops = false;
  Context const context({.should_stop = [&] { return stops; }});
  Problem problem = small_problem("transport");
  if (context.rank() == 1) problem.set("run.events", -1);
  CHECK_THROWS_WITH(run(context, problem), mentions("out of range") && mentions("on rank 1"));

  stops = context.rank() == 2;
  CHECK_THROWS_AS(run(context, small_problem("transport")), Interrupted);
  CHECK_THROWS_AS(run(context, small_problem("radiation")), Interrupted);
  stops = false;
  transport::Solver solver(context, small_problem("transport"));
  CHECK(solver.run(5)["counters/events"].number() == 5);
  std::vector<transport::PrimaryParticle> const own{{22, 1.0 + context.rank(), {}, {1, 0, 0}}};
  CHECK_THROWS_WITH(solver.run(own), mentions("differ between the ranks"));
}

}  // namespace fluence::test
