#include <array>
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

/// The checkpoint is in the second step, and the wall of format 1 let in too much.
void check_corrected_fields(Items& results, Items& stored) {
  CHECK(results["snapshots/0/temperature"].numbers == stored["snapshots/0/temperature"].numbers);
  for (char const* name : {"history/material_energy", "history/inflow_energy"}) {
    CHECK_THAT(results[name].numbers.at(0), WithinRel(stored[name].numbers.at(0), 1e-14));
  }
  CHECK_THAT(results["history/inflow_energy"].numbers.at(1),
             WithinRel(0.01372 * 29.9792458 / 4 * 0.01 * 0.01, 1e-12));
  CHECK(std::ranges::max(results["history/energy_error"].numbers) < 1e-9);
  std::array const end{0.71856405, 0.55563908, 0.36888902, 0.19404504, 0.11194924, 0.10099832};
  for (std::size_t i = 0; i < end.size(); ++i) {
    CHECK_THAT(results["zones/temperature"].numbers.at(i), WithinRel(end.at(i), 1e-7));
  }
}

}  // namespace

TEST_CASE("A checkpoint of each format restarts to the stored result, in the stored layout") {
  std::string const solver = either_solver();
  int const ranks = GENERATE(1, 2);
  int const format = GENERATE(1, 2);
  StoredRuns const runs(format);
  Items stored = read_results(runs.path() / (solver + ".h5"));
  CHECK(stored["format_version"].numbers.at(0) == format);

  std::string const arguments = "run --restart " + solver + ".toml";
  Exit const exit = ranks == 1 ? runs.run(arguments) : runs.run_on(ranks, arguments);
  REQUIRE_THAT(exit.out + exit.err, mentions("Results are in"));
  if (solver == "radiation") CHECK_THAT(exit.out, mentions("time.method = \"euler\""));
  Items results = read_results(runs.path() / (solver + ".h5"));
  CHECK(results["provenance/restarts"].numbers.at(0) == 1);
  for (auto const& [name, item] : stored) {
    if (name.starts_with("timings/")) continue;  // the phases depend on the back end
    CAPTURE(name);
    REQUIRE(results.contains(name));
    CHECK(results[name].units == item.units);
  }
  if (solver == "transport") {
    check_showers(results, stored);
  } else if (format == 1) {
    CHECK_THAT(exit.err, mentions("a c T^4 / 4") && mentions("limiter") && mentions("closure"));
    check_corrected_fields(results, stored);
  } else {
    check_fields(results, stored);
  }
}

TEST_CASE("A checkpoint of steps that control their error goes on with the same steps") {
  StoredRuns const runs(2);
  Items stored = read_results(runs.path() / "auto.h5");
  Exit const exit = runs.run_on(GENERATE(1, 2), "run --restart auto.toml");
  REQUIRE(exit.status == 0);
  Items results = read_results(runs.path() / "auto.h5");
  CHECK(results["provenance/restarts"].numbers.at(0) == 1);
  CHECK(stored["counters/steps"].numbers.at(0) > 2 * stored["history/time"].numbers.size());
  CHECK(results["counters/steps"].numbers == stored["counters/steps"].numbers);
  check_fields(results, stored);
}

TEST_CASE("A wedge in a checkpoint of format 1 keeps its energy on the fitted ordinates") {
  StoredRuns const runs;
  Exit const exit = runs.run_on(GENERATE(1, 2), "run --restart wedge.toml");
  REQUIRE(exit.status == 0);
  CHECK_THAT(exit.err, mentions("reflect specularly"));
  Items results = read_results(runs.path() / "wedge.h5");
  CHECK(results["counters/angles"].numbers.at(0) == 48);
  CHECK(results["history/energy_error"].numbers.size() == 3);
  CHECK(std::ranges::max(results["history/energy_error"].numbers) < 1e-9);
}

TEST_CASE("A mesh in a checkpoint of format 1 keeps its energy, and gets its dose from that") {
  StoredRuns const runs;
  Exit const exit = runs.run(
      GENERATE("run --restart binned.toml", "run --restart binned.toml --set run.events=70"));
  REQUIRE(exit.status == 0);
  CHECK_THAT(exit.err, mentions("steps end at the bins") && mentions("energy over its mass"));
  Items results = read_results(runs.path() / "binned.h5");
  CHECK(results["provenance/restarts"].numbers.at(0) == 1);
  // The first voxel holds the block of lead, and the second that of iron.
  std::array const grams{27e6 * 11.35, 27e6 * 7.874};
  for (std::size_t i = 0; i < 2; ++i) {
    double const energy = results["tallies/materials/energy_deposit"].numbers.at(i);
    CHECK(energy > 1);
    CHECK_THAT(results["tallies/meshes/0/energy_deposit"].numbers.at(i), WithinRel(energy, 1e-10));
    double const mass = results["tallies/meshes/0/mass"].numbers.at(i);
    CHECK_THAT(mass, WithinRel(grams.at(i), 1e-3));  // a block's corners need the quadrature
    CHECK_THAT(results["tallies/meshes/0/dose"].numbers.at(i),
               WithinRel(energy * 1.602176634e-10 / mass, 1e-10));
  }
}

TEST_CASE("A checkpoint of format 1 whose events have weights gives the result of a new run") {
  StoredRuns const runs;
  Exit const exit = runs.run("run --restart weighted.toml");
  REQUIRE(exit.status == 0);
  CHECK_THAT(exit.err, mentions("begins again"));
  // Events of 50 MeV with the weight 1 alternate with those of 30 MeV with the weight 3.
  Items results = read_results(runs.path() / "weighted.h5");
  CHECK_THAT(results["tallies/materials/energy_deposit"].numbers.at(0), WithinRel(12.5, 1e-9));
  CHECK_THAT(results["tallies/materials/energy_deposit"].numbers.at(1), WithinRel(22.5, 1e-9));
}

TEST_CASE("A checkpoint of a later format, or a file that is none, is refused and left alone") {
  StoredRuns const runs;
  std::string later = StoredRuns::bytes_of(runs.path() / "radiation.checkpoint");
  later.at(24) = 3;
  for (auto const& [bytes, cause] :
       {std::pair{later, "is in format 3 and this release reads up to 2"},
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
