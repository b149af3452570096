#include <cmath>

#include "app/cued_program.hpp"

namespace fluence::test {
namespace {

using Items = std::map<std::string, Item>;

/// Each block holds its showers whole, so what its material takes depends on no sampling. The rest
/// depends on the rounding of the build.
void check_showers(Items& results, Items& stored) {
  for (char const* name : {"tallies/materials/energy_deposit", "tallies/events/iron/energy_deposit",
                           "tallies/energy/source", "counters/primaries", "counters/lost_tracks",
                           "counters/stuck_tracks", "tallies/energy/escaped"}) {
    CAPTURE(name);
    for (std::size_t i = 0; i < stored[name].numbers.size(); ++i) {
      CHECK_THAT(results[name].numbers.at(i), WithinAbs(stored[name].numbers[i], 1e-7));
    }
  }
  for (std::string const name : {"tallies/volumes/energy_deposit", "tallies/volumes/track_length",
                                 "tallies/cells/plates/energy_deposit"}) {
    CAPTURE(name);
    for (std::size_t i = 0; i < stored[name].numbers.size(); ++i) {
      CHECK_THAT(results[name].numbers.at(i),
                 WithinAbs(stored[name].numbers[i], 4 * stored[name + "_error"].numbers.at(i)));
    }
  }
}

void check_fields(Items& results, Items& stored) {
  for (char const* name : {"zones/temperature", "zones/radiation_energy", "history/time",
                           "history/material_energy", "snapshots/0/temperature"}) {
    CAPTURE(name);
    REQUIRE(!stored[name].numbers.empty());
    for (std::size_t i = 0; i < stored[name].numbers.size(); ++i) {
      CHECK_THAT(results[name].numbers.at(i), WithinRel(stored[name].numbers[i], 1e-7));
    }
  }
}

}  // namespace

TEST_CASE("A checkpoint of format 1 restarts to the stored result, in the stored layout") {
  std::string const solver = either_solver();
  int const ranks = GENERATE(1, 2);
  StoredRuns const runs;
  Items stored = read_results(runs.path() / (solver + ".h5"));
  CHECK(stored["format_version"].numbers.at(0) == 1);

  std::string const arguments = "run --restart " + solver + ".toml";
  Exit const exit = ranks == 1 ? runs.run(arguments) : runs.run_on(ranks, arguments);
  REQUIRE_THAT(exit.out + exit.err, mentions("Results are in"));
  Items results = read_results(runs.path() / (solver + ".h5"));
  CHECK(results["provenance/restarts"].numbers.at(0) == 1);
  for (auto const& [name, item] : stored) {
    if (name.starts_with("timings/")) continue;  // the phases depend on the back end
    CAPTURE(name);
    REQUIRE(results.contains(name));
    CHECK(results[name].units == item.units);
  }
  solver == "transport" ? check_showers(results, stored) : check_fields(results, stored);
}

TEST_CASE("A checkpoint of a later format, or a file that is none, is refused and left alone") {
  StoredRuns const runs;
  std::string later = StoredRuns::bytes_of(runs.path() / "radiation.checkpoint");
  later.at(24) = 2;
  for (auto const& [bytes, cause] :
       {std::pair{later, "is in format 2 and this release reads format 1"},
        {StoredRuns::bytes_of(runs.path() / "radiation.h5"), "is not a checkpoint"},
        {StoredRuns::bytes_of(runs.path() / "transport.checkpoint"), "its solver is transport"},
        {"", "truncated"}}) {
    auto const checkpoint = runs.write("radiation.checkpoint", bytes);
    Exit const exit = runs.run("run --restart radiation.toml");
    CHECK(exit.status == 2);
    CHECK_THAT(exit.err, mentions("radiation.checkpoint") && mentions(cause));
    CHECK((StoredRuns::bytes_of(checkpoint) == bytes));
  }
}

}  // namespace fluence::test
