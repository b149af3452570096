#include <array>
#include <cmath>
#include <numbers>

#include "app/radiation_program.hpp"

// The default time.method, which controls the error of its steps.
namespace fluence::test {
namespace {

/// A slab across z, between mirrors, whose steps nobody has tuned.
class UntunedSlab : public Radiation {
 public:
  UntunedSlab() {
    write("in.toml", R"(solver = "radiation"
mesh.box = { zones = [1, 1, 4], size = "1 1 1 cm" }
angles = { polar = 1, azimuthal = 1 }
material = [{ absorption = 2, heat_capacity = 0.1, temperature = "0 keV" }]
boundary = { default = "reflecting", "z+" = "vacuum" }
time = { end = "20 ns", step = "10 ns" }
)");
  }
};

double sum_over(Item const& item, std::size_t first = 0) {
  return std::accumulate(item.numbers.begin() + static_cast<std::ptrdiff_t>(first),
                         item.numbers.end(), 0.0);
}

std::string wall_at(std::string const& temperature) {
  return R"(boundary."z-"={temperature=)" + temperature + "}";
}

}  // namespace

TEST_CASE("A pulse on a wall delivers its energy, however short it is and whenever it comes") {
  UntunedSlab const program;
  double const power = radiation_constant * light_speed / 4;
  // The integrals of T^4 over time. In the last, no number is near the pulse's time.
  auto const [pulse, integral] = GENERATE(table<char const*, double>(
      {{"{t=[5,5.05,5.2,5.25],values=[0,1,1,0]}", 0.15 + 2 * 0.05 / 5},
       {R"("abs(t - 13.7) < 1e-9 ? 1 : 0")", 2e-9},
       {R"f("exp(-((t * t - 26) / 1e-5)^2)")f", 1e-5 * std::sqrt(std::numbers::pi / 26) / 4}}));
  CAPTURE(pulse);
  Results results = program.solve(
      {wall_at(pulse),
       R"(time={end="20 ns",initial_step="0.001 ns",max_step="2 ns",tolerance=0.05})"});
  CHECK_THAT(sum_over(results["history/inflow_energy"]), WithinRel(power * integral, 1e-4));
  CHECK(largest(results["history/step"]) <= 2 * (1 + 1e-6));
  CHECK(largest(results["counters/steps"]) == results["history/step"].numbers.size());
  check_balance(results, 0.1, 1e-5);
}

TEST_CASE("What a short source leaves decays at its own rate, to the tolerance") {
  // The matter is too heavy to warm, so the radiation falls as exp(-c absorption t).
  double const tolerance = GENERATE(0.01, 0.002);
  Results results = UntunedSlab().solve(
      {"mesh.box.zones=[1,1,1]", R"(boundary."z+"=reflecting)", "material.heat_capacity=1e9",
       "material.absorption=1 / c", "material.source=exp(-((t - 3 * pi) / 1e-7)^2) / 1e-7",
       fmt::format("time.tolerance={}", tolerance), "time.end=10.5 ns"});
  CHECK(results["history/time"].numbers == std::vector{10.0, 10.5});
  double const given = std::sqrt(std::numbers::pi);
  CHECK_THAT(results["history/source_energy"].numbers.at(0), WithinRel(given, 1e-6));
  CHECK_THAT(results["history/radiation_energy"].numbers.at(0),
             WithinRel(given * std::exp(3 * std::numbers::pi - 10), tolerance));
}

TEST_CASE("Steps of half the length have a quarter of the error") {
  // With e = a T^4, the difference of the two energies falls as exp(-2 c absorption t).
  auto const error_with = [](char const* step) {
    Results results =
        UntunedSlab().solve({"mesh.box.zones=[1,1,1]", R"(boundary."z+"=reflecting)",
                             "material.absorption=0.5 / c", "material.heat_capacity=4 * a * T^3",
                             "material.radiation_temperature=1 keV", "convergence.tolerance=1e-10",
                             fmt::format(R"(time={{end="2 ns",step="{}",tolerance=0.1}})", step)});
    double const difference = results["history/radiation_energy"].numbers.back() -
                              results["history/material_energy"].numbers.back();
    return difference / (radiation_constant * std::exp(-2)) - 1;
  };
  double const coarse = error_with("0.05 ns");
  CHECK(std::abs(coarse) < 0.003);  // backward Euler's is 0.05
  CHECK_THAT(coarse / error_with("0.025 ns"), WithinAbs(4, 0.5));
}

TEST_CASE("A Marshak front reaches its depth in a single row of the history") {
  Results results =
      UntunedSlab().solve({R"(mesh.box={zones=[1,1,100],size="1 1 0.06 cm"})", "angles.polar=2",
                           "material.absorption=300 / T^3", "material.heat_capacity=0.3",
                           "material.temperature=0.001 keV", wall_at(R"("1 keV")"),
                           R"(time={end="1 ns",step="1 ns"})"});
  std::vector<double> const& temperature = results["zones/temperature"].numbers;
  auto const cold = std::ranges::find_if(temperature, [](double t) { return t < 0.5; });
  REQUIRE(cold != temperature.begin());
  REQUIRE(cold != temperature.end());
  double const zones =
      static_cast<double>(cold - temperature.begin()) + 0.5 - (0.5 - *cold) / (cold[-1] - *cold);
  // From validation/reference/radiation/marshak_summary.csv.
  CHECK_THAT(zones * 0.06 / 100, WithinRel(0.0431684, 0.01));
  CHECK_THAT(
      sum_over(results["history/inflow_energy"]) - sum_over(results["history/outflow_energy"]),
      WithinRel(0.0115775, 0.01));
  CHECK(results["history/step"].numbers.size() == 1);
  CHECK(largest(results["counters/rejections"]) > 0);
}

TEST_CASE("A light front does not outrun light") {
  Results results = UntunedSlab().solve(
      {R"(mesh.box={zones=[1,1,60],size="1 1 3 cm"})", "angles.polar=2",
       R"(material=[{temperature="0 keV"},{region={min="0 0 0 cm",max="1 1 0.1 cm"},radiation_temperature="1 keV"}])",
       R"(time={end="0.06 ns",step="0.01 ns"})"});
  Item const& energy = results["zones/radiation_energy"];
  CHECK(std::abs(sum_over(energy, 42)) < 1e-3 * sum_over(energy));  // light has reached zone 38
  CHECK(sum_over(energy, 22) > 0.34 * sum_over(energy));  // the rays have gone 12 and 31 zones
  CHECK(mismatch(results["history/step"].numbers, {0.01}) < 1e-12);
}

TEST_CASE("A lattice has the energy that very short steps give it") {
  std::string materials = R"(material=[{scattering=1,temperature="0 keV"},)"
                          R"({region={min="3 3 0 cm",max="4 4 1 cm"},source=1})";
  for (int const block : {11, 13, 15, 22, 24, 31, 42, 44, 51, 53, 55}) {
    materials += fmt::format(R"(,{{region={{min="{} {} 0 cm",max="{} {} 1 cm"}},)"
                             "absorption=10,scattering=0,heat_capacity=1e6}}",
                             block / 10, block % 10, block / 10 + 1, block % 10 + 1);
  }
  UntunedSlab const program;
  Settings settings{R"(mesh.box={zones=[7,7,1],size="7 7 1 cm"})", materials + "]",
                    R"(boundary={default="vacuum","z-"="reflecting","z+"="reflecting"})",
                    R"(time={end="0.1 ns",step="0.01 ns"})"};
  auto const energy = [&] {
    return program.solve(settings)["history/radiation_energy"].numbers.back();
  };
  double const controlled = energy();
  settings.emplace_back("time.method=euler");
  double const coarse = energy();
  settings.emplace_back("time.step=0.0002 ns");
  double const fine = energy();
  CHECK_THAT(controlled, WithinRel(fine, 0.005));
  CHECK_THAT(coarse, !WithinRel(fine, 0.01));
}

TEST_CASE("Streaming and ranks take the same steps, and reject the same") {
  UntunedSlab const program;
  Settings settings{wall_at(R"("t < 0.013 ? 0.3 : 1")"), "material.absorption=3 / T",
                    "material.temperature=0.3 keV", "convergence.tolerance=1e-11",
                    R"(time={end="0.04 ns",step="0.02 ns",tolerance=0.1})"};
  Results resident = program.solve(settings);
  settings.insert(settings.end(), {"sweep.mode=streamed", "sweep.streaming=per_step"});
  Results streamed = program.solve(settings, 2);
  check_same(streamed, resident, 1e-9);
  double const rejections = largest(resident["counters/rejections"]);
  CHECK(rejections > 0);
  CHECK(largest(streamed["counters/rejections"]) == rejections);
  CHECK(largest(streamed["ranks/streamed_passes"]) <=
        largest(resident["counters/steps"]) + rejections);
  settings.emplace_back("sweep.precision=single");
  Results single = program.solve(settings);
  check_same(single, resident, 1e-6);
}

}  // namespace fluence::test
