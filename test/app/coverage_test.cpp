#include "app/radiation_program.hpp"

namespace fluence::test {
namespace {

/// A cold slab beside a wall at 1 keV.
class HeatedSlab : public Radiation {
 public:
  HeatedSlab() {
    write("in.toml", R"(solver = "radiation"
mesh.box = { zones = [1, 1, 8], size = "1 1 1 cm" }
angles = { polar = 1, azimuthal = 1 }
material = { absorption = 5, heat_capacity = 0.02, temperature = "0.01 keV" }
boundary = { default = "reflecting", "z-" = { temperature = "1 keV" }, "z+" = "vacuum" }
time = { end = "0.5 ns", step = "0.05 ns", method = "euler" }
)");
  }

  void check_refused(Settings const& settings, char const* verb, std::string const& message) const {
    INFO(command(settings, verb));
    Exit const exit = run(command(settings, verb));
    CHECK(exit.status == 2);
    CHECK_THAT(exit.err, mentions(message));
  }

  static std::string groups(int count, double low, double high) {
    return fmt::format(R"(groups={{count={}, min="{} keV", max="{} keV"}})", count, low, high);
  }

  static constexpr char const* cubic_opacity = "material.absorption=20 / E^3";
  static constexpr char const* no_wall = R"(boundary={default="reflecting"})";
};

TEST_CASE_METHOD(HeatedSlab, "Groups that miss part of the spectrum are extended") {
  std::string const opacity =
      GENERATE(std::string(cubic_opacity),
               std::string("material.absorption={T=[1], E=[1e-3, 1e3], values=[2e10, 2e-8]}"));
  Results wide = solve({groups(12, 1.0 / 64, 64), opacity});
  Results above = solve({groups(7, 1.0 / 64, 2), opacity}, 2);
  check_same(above, wide, 1e-3);
  CHECK_THAT(above["groups/bounds"].numbers.back(), WithinRel(32.0, 1e-12));
  Results below = solve({groups(4, 4, 64), opacity});
  check_same(below, wide, 1e-2);
  CHECK(solve({groups(7, 1.0 / 64, 2), opacity, "groups.extend=false"})["groups/bounds"]
            .numbers.size() == 8);
}

TEST_CASE_METHOD(HeatedSlab, "A source that heats matter beyond the groups has them extended") {
  Settings const heated{no_wall, cubic_opacity, "mesh.box.zones=[1,1,2]", "time.method=auto"};
  auto const solve_with = [&](Settings settings, int ranks) {
    settings.insert(settings.begin(), heated.begin(), heated.end());
    return solve(settings, ranks);
  };
  Results wide = solve_with({groups(8, 0.25, 64), "material.source=[0.1,0,0,0,0,0,0,0]"}, 1);
  Results narrow = solve_with({groups(2, 0.25, 1), "material.source=[0.1,0]"}, GENERATE(1, 2));
  CHECK(largest(wide["zones/temperature"]) > 1);
  check_same(narrow, wide, 1e-2);
  CHECK(narrow["history/time"].numbers == wide["history/time"].numbers);
  check_balance(narrow, 0.02, 1e-6);
}

TEST_CASE_METHOD(HeatedSlab, "Added groups get none of a source") {
  Results results = solve({groups(2, 0.5, 2), cubic_opacity, "material.source=0.001"});
  CHECK(results["groups/bounds"].numbers.size() > 3);
  CHECK_THAT(results["history/source_energy"].numbers.at(0), WithinRel(2 * 0.001 * 0.05, 1e-10));
}

TEST_CASE_METHOD(HeatedSlab, "A short range is no fault if little energy depends on it") {
  CHECK(solve({groups(2, 0.5, 2)})["groups/bounds"].numbers.size() == 3);
  CHECK(solve({groups(4, 0.1, 10), cubic_opacity})["groups/bounds"].numbers.size() == 5);
  Results grey = solve({});
  Results flat = solve({"material.absorption={T=[0.1, 0.2], values=[5, 5]}",
                        "material.heat_capacity={T=[0.1, 0.2], values=[0.02, 0.02]}"});
  check_same(flat, grey, 1e-5);
  Results formula = solve({"material.absorption=5 / T"});
  Results cold_start = solve({"material.absorption={T=[0.02, 1], values=[250, 5]}"});
  CHECK_THAT(cold_start["history/material_energy"].numbers.back(),
             WithinRel(formula["history/material_energy"].numbers.back(), 0.01));
  // The wall is beyond this table, but the matter never is.
  solve({"material.absorption={T=[0.01, 0.5], values=[50, 1]}", "material.heat_capacity=20"});
}

TEST_CASE_METHOD(HeatedSlab, "Check finds the ranges that are sure to be too short") {
  std::vector<std::pair<Settings, char const*>> const cases{
      {{groups(3, 0.1, 2), "material.absorption=[900, 90, 9]"}, "from 0.1 to 15 keV"},
      {{groups(6, 0.1, 20), "material.absorption={T=[1], E=[0.1, 1], values=[2e4, 20]}"},
       "from 0.1 to 20 keV"},
      {{"material.absorption={T=[0.01, 0.3], values=[5e6, 185]}"}, "from 0.01 to 1 keV"},
      {{"material.scattering={T=[0.01, 0.3], values=[5e6, 185]}"}, "the scattering table"},
      {{"material.absorption={T=[3, 10], values=[5, 0.5]}"}, "from 0.01 to 10 keV"},
      {{"material.heat_capacity={T=[0.01, 0.2], values=[1e-6, 8e-3]}"}, "heat capacity's table"},
      {{"material.absorption={T=[0.1, 1], values=[50, 5]}", "material.temperature=3 keV"},
       "from 0.1 to 3 keV"}};
  for (auto const& [settings, message] : cases) check_refused(settings, "check", message);

  write("in.checkpoint", "of another run");
  check_refused(cases[0].first, "run", cases[0].second);
  CHECK(std::filesystem::exists(path() / "in.checkpoint"));
}

TEST_CASE_METHOD(HeatedSlab, "A run that outgrows a range stops, and can be told to go on") {
  Settings const heated{no_wall, "material.source=0.3"};
  auto const [settings, message] = GENERATE(
      std::pair{Settings{"material.absorption={T=[0.01, 0.6], values=[300, 5]}"},
                "absorption table"},
      std::pair{Settings{"material.heat_capacity={T=[0, 0.1, 0.5], values=[0, 1e-3, 0.03]}"},
                "heat capacity's table"},
      std::pair{Settings{groups(2, 0.01, 2), "material.absorption=[200, 20]"}, "the groups cover"});
  Settings all = settings;
  all.insert(all.end(), heated.begin(), heated.end());
  CHECK(run(command(all, "check")).status == 0);
  Exit const exit = run_on(2, command(all));
  CHECK(exit.status == 2);
  CHECK_THAT(exit.err, mentions(message));
  CHECK(!std::filesystem::exists(path() / "in.h5"));

  all.emplace_back("convergence.max_uncovered=1");
  REQUIRE(run(command(all) + " --restart").status == 0);
  Results continued = read_results(path() / "in.h5");
  Results whole = solve(all);
  check_same(continued, whole, 1e-4);
}

TEST_CASE_METHOD(HeatedSlab, "A run that is extended in time keeps its groups") {
  Settings settings{groups(2, 0.5, 2), cubic_opacity, "checkpoint.keep=true", "time.end=0.1 ns",
                    "boundary.z-.temperature={t=[0.1, 0.2, 0.3, 0.4], values=[1, 2, 2, 9]}"};
  std::vector<double> const bounds = solve(settings)["groups/bounds"].numbers;
  settings.emplace_back("time.end=0.3 ns");
  REQUIRE(run(command(settings) + " --restart").status == 0);
  CHECK(read_results(path() / "in.h5")["groups/bounds"].numbers == bounds);
  settings.emplace_back("time.end=0.5 ns");
  Exit const exit = run(command(settings) + " --restart");
  CHECK(exit.status == 2);
  CHECK_THAT(exit.err, mentions("the groups cover only"));
}

TEST_CASE_METHOD(HeatedSlab, "Matter that stays below its table ends the run") {
  check_refused(
      {no_wall, "material.source=0.001", "material.absorption={T=[0.5, 2], values=[8, 1]}"}, "run",
      "from 0.01 to 2 keV");
}

}  // namespace
}  // namespace fluence::test
