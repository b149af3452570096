#include <random>

#include "app/radiation_program.hpp"

namespace fluence::test {
namespace {

constexpr double shared_capacity = 0.02;

void check_not_negative(Results& results) {
  for (char const* field : {"zones/temperature", "zones/radiation_energy", "zones/spectrum"}) {
    CAPTURE(field);
    REQUIRE(!results[field].numbers.empty());
    CHECK(std::ranges::min(results[field].numbers) >= 0);
  }
  CHECK(largest(results["history/floor_energy"]) == 0);
}

/// Slabs and bars of cold matter, from a void to very opaque, in a crooked cube with a source.
Settings random_cold_cube(Radiation const& program, Shape shape, std::uint32_t seed) {
  std::mt19937 random(seed);
  auto const between = [&](double low, double high) {
    return low + (high - low) * 0x1p-32 * static_cast<double>(random());
  };
  std::uint32_t const across = shape == Shape::hexahedron ? 5 : 3;
  program.write("cube.msh", msh_text(distorted_cube(across, shape, {.jitter = between(0, 0.2)})));
  Settings settings{from_file,
                    R"(boundary={default="vacuum"})",
                    R"(groups={count=3,min="0.01 keV",max="30 keV"})",
                    "angles.order=2",
                    "output.spectra=true",
                    "convergence.tolerance=1e-9",
                    "material.0.scattering=0",
                    fmt::format("material.0.temperature={} keV", seed % 2 == 0 ? 0 : 0.001),
                    fmt::format("material.0.absorption={}", std::pow(10, between(-2, 3)))};
  for (int m = 1; m <= 3; ++m) {
    double const x = between(0, 0.6);
    double const y = between(0, 0.6);
    settings.push_back(fmt::format(R"(material.{}.region={{min="{} {} 0 cm",max="{} {} {} cm"}})",
                                   m, x, y, x + 0.4, y + 0.4, m == 3 ? 0.4 : 1));
    double const opacity = m == 1 ? 0 : std::pow(10, between(-1, 3));
    settings.push_back(
        fmt::format("material.{}.absorption=[{},{},{}]", m, opacity, opacity / 3, opacity / 30));
  }
  settings.emplace_back("material.3.source=1");
  return settings;
}

}  // namespace

TEST_CASE("No energy is negative and none is made, on random meshes of random matter") {
  Shape const shape = GENERATE(Shape::hexahedron, Shape::tetrahedron, Shape::prism, Shape::pyramid);
  std::uint32_t const seed = GENERATE(1, 2, 3);
  CAPTURE(shape, seed);
  Radiation const program;
  Settings settings = random_cold_cube(program, shape, seed + 10 * static_cast<int>(shape));
  if (seed == 3) settings.emplace_back("sweep.closure=upstream");
  Results results = program.solve(settings);
  check_not_negative(results);
  check_balance(results, shared_capacity, 1e-8);
}

TEST_CASE("Nor do steps that extrapolate make energy, or leave any negative after a flash") {
  Shape const shape = GENERATE(Shape::hexahedron, Shape::tetrahedron, Shape::prism, Shape::pyramid);
  CAPTURE(shape);
  Radiation const program;
  Settings settings = random_cold_cube(program, shape, 50 + static_cast<int>(shape));
  settings.insert(settings.end(), {R"(time={end="0.1 ns",step="0.1 ns",tolerance=0.1})",
                                   "material.3.source_window=0 0.02 ns"});
  Results results = program.solve(settings);
  check_not_negative(results);
  check_balance(results, shared_capacity, 1e-8);
}

TEST_CASE("Ranks and streaming do not change what the limiter does") {
  Radiation const program;
  Settings settings = random_cold_cube(program, Shape::tetrahedron, 7);
  settings.emplace_back("convergence.tolerance=1e-12");
  Results resident = program.solve(settings);
  settings.emplace_back("sweep.mode=streamed");
  Results streamed = program.solve(settings, 3);
  check_not_negative(streamed);
  for (char const* field : {"zones/temperature", "zones/spectrum"}) {
    double const peak = largest(resident[field]);
    for (std::size_t i = 0; i < resident[field].numbers.size(); ++i) {
      CHECK_THAT(streamed[field].numbers.at(i), WithinAbs(resident[field].numbers[i], 1e-8 * peak));
    }
  }
}

TEST_CASE("A steady flux is nowhere negative, and what it loses is what the source gives") {
  Shape const shape = GENERATE(Shape::hexahedron, Shape::tetrahedron, Shape::prism, Shape::pyramid);
  double const absorption = GENERATE(0.0, 30.0);
  Radiation const program;
  program.edit("in.toml", "[time]\nend = \"0.04 ns\"\nstep = \"0.02 ns\"\nmethod = \"euler\"\n",
               "");
  program.write("cube.msh", msh_text(distorted_cube(6, shape, {.jitter = 0.1})));
  Results results = program.solve(
      {from_file, R"(boundary={default="vacuum"})", "angles.order=2", "output.spectra=true",
       "material.temperature=0 keV", "material.scattering=0",
       fmt::format("material.absorption={}", absorption),
       R"(material.1.region={min="0 0 0 cm",max="0.17 0.17 0.17 cm"})", "material.1.source=1"});
  check_not_negative(results);
  std::vector<double> const& volumes = results["zones/volume"].numbers;
  double const energy = std::inner_product(volumes.begin(), volumes.end(),
                                           results["zones/radiation_energy"].numbers.begin(), 0.0);
  CHECK_THAT(absorption * light_speed * energy + largest(results["history/outflow_energy"]),
             WithinRel(largest(results["history/source_energy"]), 1e-10));
}

TEST_CASE("The limiter fills the shadow in a hohlraum, and spares the faint block that casts it") {
  Radiation const program;
  program.write("in.toml", R"(solver = "radiation"
mesh.box = { zones = [26, 13, 1], size = "1.3 0.65 1 cm" }
material = [
  { absorption = 1000, heat_capacity = 0.5, temperature = "0.001 keV" },
  { region = { min = "0.05 0 0 cm", max = "1.25 0.6 1 cm" }, absorption = 0 },
  { region = { min = "0 0.4 0 cm", max = "0.05 0.6 1 cm" }, absorption = 0 },
  { region = { min = "0.45 0 0 cm", max = "0.85 0.4 1 cm" }, absorption = 1000 },
]
boundary = { default = "reflecting", "x-" = { temperature = "1 keV" }, "x+" = "vacuum" }
time = { end = "0.02 ns", step = "0.005 ns", method = "euler" }
output.spectra = true
)");
  Results results = program.solve({});
  check_not_negative(results);
  check_balance(results, 0.5, 1e-6);
  // At x = 0.675 cm, deep in the block, the radiation is still that of the start.
  CHECK_THAT(results["zones/radiation_energy"].numbers.at(13),
             WithinRel(radiation_constant * 1e-12, 0.1));
}

TEST_CASE("The wake of a flash that has left a void is not negative") {
  Radiation const program;
  Results results = program.solve(
      {R"(boundary={default="vacuum"})", "output.spectra=true", "material.temperature=0 keV",
       "material.absorption=0", "material.scattering=0", "material.source=1",
       "material.source_window=0 0.002 ns",
       R"(time={method="euler",end="0.12 ns",step="0.002 ns"})", "convergence.tolerance=1e-8"});
  check_not_negative(results);
  CHECK(std::ranges::min(results["history/radiation_energy"].numbers) >= 0);
  check_balance(results, shared_capacity, 1e-8);
}

}  // namespace fluence::test
