#include "app/program.hpp"
#include "io/input.hpp"
#include "library/results.hpp"

namespace fluence::test {

TEST_CASE("Values keep every digit and letter on their way into a problem") {
  std::string const text = "a \"b\" \\ \n\t\x7f é";
  Problem problem = Problem::transport();
  problem.set("a.text", text).set("a.list", {0.1, 1.0 / 3, 5e-300, 2}).set("a.flag", true);
  problem.set("a.vector", std::vector<int>{1, 2}).set("b", Value::table({{"x+", 7}}));
  io::Section const input = io::Section::parse(problem.toml(), "", {});
  CHECK(input.section("a").string("text", "") == text);
  CHECK(input.section("a").numbers("list", "") == std::vector{0.1, 1.0 / 3, 5e-300, 2.0});
  CHECK(input.section("a").numbers("vector", "") == std::vector{1.0, 2.0});
  CHECK(input.section("a").flag("flag", false));
  CHECK(input.section("b").integer("x+", 0, 9) == 7);
}

TEST_CASE("An entry can be added to no list, to a lone table and to a list") {
  std::string const start = GENERATE("", "[a.b]\nn = 0", "[[a.b]]\nn = 0");
  Problem problem = Problem::parse(start);
  problem.add("a.b", Value::table({{"n", 1}})).apply("a.b.+={n=2}");
  std::vector const entries = io::Section::parse(problem.toml(), "", {}).section("a").sections("b");
  REQUIRE(entries.size() == (start.empty() ? 2 : 3));
  for (std::size_t i = 0; i < entries.size(); ++i) {
    CHECK(entries[entries.size() - 1 - i].integer("n", 0, 9) == 2 - static_cast<int>(i));
  }
}

TEST_CASE("validate says what the command line says") {
  Program const program;
  std::string const input = program.path() / "in.toml";
  Context const context;
  Problem problem = Problem::read(input);
  CHECK_THAT(program.run("check " + input).out, mentions(validate(context, problem)));
  try {
    validate(context, problem.apply("source.energy=5 GV"));
    FAIL("it was accepted");
  } catch (BadInput const& fault) {
    CHECK(program.run("run " + input + " --set 'source.energy=5 GV'").err ==
          "fluence: error: " + std::string(fault.what()) + "\n");
  }
  CHECK_THROWS_AS(Problem::read(program.path() / "absent.toml"), BadInput);
}

TEST_CASE("Changing a GDML constant is the same as editing the file") {
  Program const program;
  Context const context;
  Problem const problem = Problem::read(program.path() / "in.toml").set("source.energy", "30 MeV");
  auto const with = [&](std::string const& change) {
    return Problem(problem).apply("geometry.constants." + change);
  };
  for (auto const& [change, message] : std::map<std::string, std::string>{
           {"lead_thicknes=3", "did you mean 'lead_thickness'"},
           {"lead_thickness=3 MeV", "does not have a unit of length"},
           {"lead_thickness=3 +", "cannot be evaluated"},
           {"lead_thickness=[1, 2]", "is a list"}}) {
    CHECK_THROWS_WITH(validate(context, with(change)), mentions(message) && mentions("--set"));
  }
  Result const before = run(context, problem);
  std::vector<Result> changed;
  for (char const* value : {"2", "0.2 cm", "2*mm", "40/20"}) {
    changed.push_back(run(context, with(std::string("lead_thickness=") + value)));
  }
  program.edit("testem3.gdml", R"(value="2.3")", R"(value="2")");
  Result const edited = run(context, problem);
  CHECK(differing(edited, before, "/tallies/") != no_dataset);
  for (Result const& each : changed) CHECK(differing(edited, each, "/tallies/") == no_dataset);

  program.edit("testem3.gdml", "<define>", R"(<define><constant name="bare" value="2"/>)");
  CHECK_THROWS_WITH(validate(context, with("bare=3 cm")), mentions("bare number"));
}

}  // namespace fluence::test
