#include <fmt/format.h>

#include <numeric>

#include "app/program.hpp"
#include "core/text.hpp"
#include "support/catch.hpp"

namespace fluence::test {
namespace {

std::map<std::string, Item> tallies_of(std::filesystem::path const& file) {
  auto items = read_results(file);
  std::erase_if(items, [](auto const& item) {
    return !item.first.starts_with("tallies/") && !item.first.starts_with("counters/");
  });
  return items;
}

double sum_of(Item const& item) {
  return std::accumulate(item.numbers.begin(), item.numbers.end(), 0.0);
}

void check_documented(std::map<std::string, Item> const& results) {
  std::string const manual = read_file(source_path("docs/output.md"));
  for (auto const& [path, item] : results) {
    CAPTURE(path);
    if (path.find('/') != std::string::npos) CHECK(!item.units.empty());
    std::string const name = path.substr(path.rfind('/') + 1);
    if (!name.ends_with("_error")) CHECK_THAT(manual, mentions(name + "`"));
  }
}

}  // namespace

TEST_CASE("A run prints a summary and writes the documented results") {
  Program const program;
  Exit const exit = program.run(
      "run in.toml --set 'tallies.depth={max=\"20 cm\",bins=4}' --set 'tallies.radius.max=5 cm' "
      "--set 'tallies.exit_angle.max=90 deg' --set stepping.launch=streamed");
  REQUIRE(exit.status == 0);
  for (char const* part : {"100.0%", "primaries/s", "Energy balance", "lead", "advance_charged"})
    CHECK_THAT(exit.out, mentions(part));
  CHECK_THAT(exit.out, !mentions("\r"));

  auto results = read_results(program.path() / "in.h5");
  CHECK(results["format_version"].numbers.at(0) == 2);
  CHECK(results["solver"].texts.at(0) == "transport");
  CHECK(results["counters/primaries"].numbers.at(0) == 10);
  CHECK(results["tallies/volumes/name"].texts ==
        std::vector<std::string>{"lead", "argon", "layer", "world"});
  CHECK(results["tallies/volumes/track_length"].units == "cm");
  CHECK(sum_of(results["tallies/energy/source"]) == 2000);
  double const deposited = sum_of(results["tallies/energy/deposited"]);
  CHECK_THAT(deposited + sum_of(results["tallies/energy/escaped"]), WithinRel(2000, 1e-9));
  for (std::string const group : {"volumes", "materials", "depth", "radius"}) {
    CHECK_THAT(sum_of(results["tallies/" + group + "/energy_deposit"]),
               WithinRel(deposited / 10, 1e-12));
  }
  for (char const* phase : {"timings/setup", "timings/solve", "timings/output", "timings/compton"})
    CHECK(sum_of(results[phase]) > 0);
  check_documented(results);
}

TEST_CASE("A result says which program, machines and files it came from") {
  Program const program;
  // FIPS 180-2 gives the hash of a million letters a, here an entity that the detector includes.
  program.write("letters", std::string(1'000'000, 'a'));
  program.edit("testem3.gdml", "<gdml", "<!DOCTYPE gdml [<!ENTITY a SYSTEM \"letters\">]><gdml");
  program.edit("testem3.gdml", "</gdml>", "&a;</gdml>");
  REQUIRE_THAT(program.run_on(2, "run in.toml --set run.seed=4").out, mentions("status 0"));
  auto results = read_results(program.path() / "in.h5");
  CHECK(results["provenance/files/name"].texts ==
        std::vector<std::string>{"in.toml", "testem3.gdml", "letters"});
  CHECK(results["provenance/files/sha256"].texts.at(2) ==
        "cdc76e5c9914fb9281a1c7e284d73e67f1809a48a497200e046d39ccc7112cd0");
  CHECK(results["provenance/overrides"].texts == std::vector<std::string>{"run.seed=4"});
  CHECK(results["provenance/devices"].texts == std::vector(2, results["device"].texts.at(0)));
  CHECK(!results["provenance/hosts"].texts.at(1).empty());
  CHECK_THAT(results["compiler"].texts.at(0), mentions("."));
  std::string const commit = results["commit"].texts.at(0);
  CHECK((commit == "unknown" || commit.substr(0, commit.find("-modified")).size() == 40));
}

TEST_CASE("Names of files, volumes and tallies stay text in the results") {
  Program const program;
  program.edit("testem3.gdml", "\"lead\"", "\"a/b \u03b3\"");
  program.edit("testem3.gdml", "\"lead\"", "\"a/b \u03b3\"");
  program.edit("in.toml", "[run]",
               "[[tallies.events]]\nname = '.. caf\u00e9 {}%s'\nvolumes = '*'\n[run]");
  std::filesystem::rename(program.path() / "in.toml", program.path() / "caf\xe9 {}.toml");
  REQUIRE(program.run("run 'caf\xe9 {}.toml'").status == 0);
  auto results = read_results(program.path() / "caf\xe9 {}.h5");
  CHECK(results["provenance/files/name"].texts.at(0) == "caf\u00e9 {}.toml");
  CHECK(results["tallies/volumes/name"].texts.at(0) == "a/b \u03b3");
  CHECK(results["tallies/events/.. caf\u00e9 {}%s/energy_deposit"].numbers.size() == 5);
}

TEST_CASE("The input as run has the defaults, and repeats the run") {
  Program const program;
  REQUIRE(program.run("run in.toml --set source.direction=[3,1,0] --set run.seed=9").status == 0);
  std::string const input = read_results(program.path() / "in.h5")["input"].texts.at(0);
  for (char const* part : {"range_cut = \"auto\"", "msc = true", "seed = 9", "track_slots"})
    CHECK_THAT(input, mentions(part));
  program.write("again.toml", input);
  REQUIRE(program.run("run again.toml").status == 0);
  CHECK((tallies_of(program.path() / "again.h5") == tallies_of(program.path() / "in.h5")));
}

TEST_CASE("One, two and three ranks give the same bits") {
  Program const program;
  // With two primaries, one of three ranks has none.
  std::string const arguments = GENERATE(
      "run in.toml --set run.events=1",
      "run in.toml --set source.direction=isotropic "
      "--set 'source.position=1 0 0 cm' --set 'field.uniform=0 0 1 T' --set run.events=600");
  REQUIRE(program.run(arguments + " -o one.h5").status == 0);
  for (int const ranks : {2, 3}) {
    REQUIRE_THAT(program.run_on(ranks, arguments).out, mentions("status 0") && !mentions("\r"));
    CHECK(read_results(program.path() / "in.h5")["timings/solve"].numbers.size() ==
          static_cast<std::size_t>(ranks));
    CHECK((tallies_of(program.path() / "in.h5") == tallies_of(program.path() / "one.h5")));
  }
}

TEST_CASE("With every kind of source and tally, ranks, slots and sorting change no bit") {
  Program const program;
  program.write("events", read_file(source_path("inputs/transport/decays.hepmc3")));
  program.write("in.toml", read_file(source_path("inputs/transport/testem3-scoring.toml")));
  program.edit("in.toml", "events = 1000", "primaries_per_event = 2");
  program.edit("in.toml", "[source]", R"([tallies.depth]
max = "9 cm"
[[tallies.meshes]]
min = "-20 -9 -9 cm"
max = "0 9 9 cm"
bins = [7, 3, 2]
[[source]]
file = "events"
[[source]])");
  Exit const exit = program.run("run in.toml -o one.h5");
  REQUIRE(exit.status == 0);
  CHECK_THAT(exit.out, mentions("Not transported: 1 particles") && mentions("argon (visible)"));
  auto results = read_results(program.path() / "one.h5");
  check_documented(results);
  CHECK(results["counters/events"].numbers.at(0) == 3);
  CHECK(results["counters/primaries"].numbers.at(0) == 6 + 3 * 2);
  CHECK(results["source/skipped/pdg"].numbers == std::vector<double>{211});
  CHECK(results["tallies/cells/layers/batches"].numbers.at(0) == 4);  // of events

  program.write("in.toml", results["input"].texts.at(0));
  REQUIRE_THAT(
      program.run_on(3, "run in.toml --set stepping.track_slots=99 --set stepping.sort=shuffle")
          .out,
      mentions("status 0"));
  CHECK((tallies_of(program.path() / "in.h5") == tallies_of(program.path() / "one.h5")));
}

TEST_CASE("A padded number on the command line is decimal") {
  Program const program;
  REQUIRE(program.run("run in.toml --task 010 --set run.events=1").status == 0);
  CHECK(std::filesystem::exists(program.path() / "in-task10.h5"));
}

TEST_CASE("A broad beam gives a thin slab the dose of its fluence times its stopping power") {
  Program const program;
  program.write("water.gdml", read_file(source_path("inputs/transport/water-phantom.gdml")));
  program.write("in.toml", R"(solver = "transport"
geometry.file = "water.gdml"
physics = { msc = false, range_cut = "1 km" }
run.events = 200000
tallies.meshes = [
  { min = "-1 -1 0 cm", max = "1 1 0.1 cm", bins = [1, 1, 2] },
  { shape = "cylinder", origin = "0 0 0 cm", radius = "2 cm", length = "1 mm", bins = [2, 2, 1] }]
[source]
particle = "e-"
energy = "10 MeV"
position = "0 0 0 cm"
direction = [0, 0, 1]
spot.radius = "2 cm"
)");
  program.edit("water.gdml", R"(z="30")", R"(z="0.2")");
  program.edit("water.gdml", R"(z="15")", R"(z="0.1")");
  program.edit("water.gdml", "G4_AIR", "G4_Galactic");
  REQUIRE(program.run("run in.toml").status == 0);
  auto results = read_results(program.path() / "in.h5");
  // NIST's ESTAR gives 2.149 MeV cm^2/g, and 1 MeV/g is 1.602e-10 Gy.
  double const expected = 2.149 * 1.602e-10 / (4 * 3.14159);
  for (std::string const mesh : {"0", "1"}) {
    std::vector<double> const& doses = results["tallies/meshes/" + mesh + "/dose"].numbers;
    std::vector<double> const& errors = results["tallies/meshes/" + mesh + "/dose_error"].numbers;
    REQUIRE(doses.size() == (mesh == "0" ? 2 : 4));
    for (std::size_t i = 0; i < doses.size(); ++i) {
      CHECK_THAT(doses[i], WithinAbs(expected, 4 * errors[i]));
      CHECK(errors[i] < 0.02 * expected);
    }
  }
}

TEST_CASE("Stuck tracks of all ranks are reported, with the option that replays them") {
  Program const program;
  program.write("testem3.gdml", stack_of_films());
  CHECK_THAT(program.run_on(2, "run in.toml").out,
             mentions("10 stuck tracks") &&
                 mentions("primary 3 of event 1; to replay it, add --set run.replay=3"));
  auto all = read_results(program.path() / "in.h5");
  CHECK(all["tallies/energy/stuck"].numbers.at(0) == 2000);
  CHECK(all["failures/event"].numbers == std::vector<double>{0, 0, 1, 1, 2, 2, 3, 3, 4, 4});
  CHECK(all["failures/volume"].texts.at(9) == "film");

  REQUIRE(program.run("run in.toml " + all["failures/replay"].texts.at(9)).status == 0);
  CHECK(read_results(program.path() / "in.h5")["failures/primary"].numbers == std::vector{9.0});
}

TEST_CASE("Every example input is valid, and the showers run") {
  Program const program;
  int examples = 0;
  for (auto const& entry : std::filesystem::recursive_directory_iterator(source_path("inputs"))) {
    if (entry.path().extension() != ".toml") continue;
    ++examples;
    std::string const input = fmt::format("'{}'", entry.path().string());
    CHECK_THAT(program.run("check " + input).out, mentions("MB"));
    if (entry.path().parent_path().filename() != "transport") continue;
    CHECK(program.run("run --set run.events=2 " + input).status == 0);
  }
  CHECK(examples > 0);
}

TEST_CASE("Trace prints each ray's segments") {
  Program const program;
  program.write("rays.csv", "x,y,z,dx,dy,dz\n0,0,22,0,0,5\n19.3,0,0,1,0,0\n");
  Exit const exit = program.run("trace testem3.gdml rays.csv");
  CHECK(exit.status == 0);
  CHECK(exit.out == "ray,volume,length_cm\n0,world,2\n1,lead,0.13\n1,argon,0.57\n1,world,4\n");

  program.write("rays.csv", "x,y,z,dx,dy,dz\n0,0,0,1,0,0\n0,0,99,0,0,1\n");
  Exit const refused = program.run("trace testem3.gdml rays.csv");
  CHECK(refused.status == 2);
  CHECK(refused.out.empty());
  CHECK_THAT(refused.err, mentions("rays.csv:3: the ray starts outside the world"));
}

}  // namespace fluence::test
