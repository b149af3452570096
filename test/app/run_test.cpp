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

}  // namespace

TEST_CASE("A run prints a summary and writes the documented results") {
  Program const program;
  Exit const exit = program.run(
      "run in.toml --set 'tallies.depth={max=\"20 cm\",bins=4}' --set 'tallies.radius.max=5 cm' "
      "--set 'tallies.exit_angle.max=90 deg'");
  REQUIRE(exit.status == 0);
  for (char const* part : {"100.0%", "primaries/s", "Energy balance", "lead", "advance_charged"})
    CHECK_THAT(exit.out, mentions(part));
  CHECK_THAT(exit.out, !mentions("\r"));

  auto results = read_results(program.path() / "in.h5");
  CHECK(results["format_version"].numbers.at(0) == 1);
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

  std::string const manual = read_file(source_path("docs/output.md"));
  for (auto const& [path, item] : results) {
    CAPTURE(path);
    if (path.find('/') != std::string::npos) CHECK(!item.units.empty());
    std::string const name = path.substr(path.rfind('/') + 1);
    if (!name.ends_with("_error")) CHECK_THAT(manual, mentions(name + "`"));
  }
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
