#include <fmt/format.h>

#include <algorithm>
#include <numeric>

#include "app/program.hpp"
#include "core/text.hpp"
#include "core/units.hpp"
#include "support/catch.hpp"
#include "support/meshes.hpp"

namespace fluence::test {
namespace {

using radiation::Shape;
using Results = std::map<std::string, Item>;
using Settings = std::vector<std::string>;

constexpr double radiation_constant = 0.01372;
constexpr double light_speed = 29.9792458;

/// A warm, grey box beside a hot wall, which each test changes.
class Radiation : public Program {
 public:
  Radiation() {
    write("in.toml", R"(solver = "radiation"
mesh.box = { zones = [4, 3, 3], size = "1 1 1 cm" }
angles.order = 4
[[material]]
absorption = "3 / T"
scattering = 2
heat_capacity = 0.02
temperature = "0.3 keV"
[boundary]
default = "reflecting"
"x-" = { temperature = "1 keV" }
"x+" = "vacuum"
[time]
end = "0.04 ns"
step = "0.02 ns"
[convergence]
tolerance = 1e-12
)");
  }

  static std::string command(Settings const& settings, char const* verb = "run") {
    std::string text = std::string(verb) + " in.toml";
    for (std::string const& setting : settings) text += " --set '" + setting + "'";
    return text;
  }

  Results solve(Settings const& settings, int ranks = 1) const {
    std::filesystem::remove(path() / "in.h5");
    Exit const exit = ranks == 1 ? run(command(settings)) : run_on(ranks, command(settings));
    INFO(command(settings));
    REQUIRE(exit.err.empty());
    return read_results(path() / "in.h5");
  }
};

double largest(Item const& item) {
  return *std::max_element(item.numbers.begin(), item.numbers.end());
}

/// The largest relative difference; not a number if any value is not.
double mismatch(std::vector<double> const& values, std::vector<double> const& expected) {
  REQUIRE(!values.empty());
  double worst = 0;
  for (std::size_t i = 0; i < values.size(); ++i) {
    double const difference = std::abs(values[i] / expected.at(i % expected.size()) - 1);
    if (std::isnan(difference) || difference > worst) worst = difference;
  }
  return worst;
}

void check_same(Results& results, Results& expected, double within = 1e-10) {
  for (char const* field : {"zones/temperature", "zones/radiation_energy"}) {
    CHECK(mismatch(results[field].numbers, expected[field].numbers) < within);
  }
}

/// The energy of the zones themselves, against what the history says has come and gone.
void check_balance(Results& results, double heat_capacity, double tolerance) {
  CHECK(largest(results["history/energy_error"]) <= tolerance);
  double held = 0;
  for (std::size_t z = 0; z < results["zones/volume"].numbers.size(); ++z) {
    held += results["zones/volume"].numbers[z] *
            (heat_capacity * results["zones/temperature"].numbers[z] +
             results["zones/radiation_energy"].numbers[z]);
  }
  auto const sum = [&](char const* name) {
    return std::accumulate(results[name].numbers.begin(), results[name].numbers.end(), 0.0);
  };
  double const given = sum("initial/material_energy") + sum("initial/radiation_energy") +
                       sum("history/source_energy") + sum("history/inflow_energy") +
                       sum("history/floor_energy");
  CHECK_THAT(held + sum("history/outflow_energy"), WithinRel(given, 2 * tolerance));
}

std::string const seven_groups = R"(groups={count=7,min="0.05 keV",max="12 keV"})";
std::string const larsen_opacity = "material.absorption=8 * (1 - exp(-E / T)) / E^3";
std::string const from_file = R"(mesh={file="cube.msh"})";

}  // namespace

TEST_CASE("An isothermal box stays so on distorted, twisted and rotated meshes") {
  Shape const shape = GENERATE(Shape::hexahedron, Shape::tetrahedron, Shape::prism, Shape::pyramid);
  auto const [distortion, boundary] = GENERATE(table<Distortion, char const*>({
      {{.jitter = 0.25}, R"("reflecting")"},
      {{.jitter = 0.1, .twist = 1.5}, R"("reflecting")"},
      {{.jitter = 0.1, .twist = 1, .tilt = 0.4}, R"({temperature="0.3 keV"})"},
  }));
  Radiation const program;
  program.write("cube.msh", msh_text(distorted_cube(3, shape, distortion)));
  Results results = program.solve({from_file, seven_groups, larsen_opacity,
                                   fmt::format("boundary={{default={}}}", boundary),
                                   "convergence.tolerance=1e-6"});
  CHECK(mismatch(results["zones/temperature"].numbers, {0.3}) < 1e-10);
  CHECK(mismatch(results["zones/radiation_energy"].numbers,
                 {radiation_constant * std::pow(0.3, 4)}) < 1e-10);
}

TEST_CASE("Energy is conserved to the tolerance, through cycles and diffuse mirrors") {
  Shape const shape = GENERATE(Shape::hexahedron, Shape::tetrahedron, Shape::prism, Shape::pyramid);
  auto const [tolerance, boundary, closure] = GENERATE(table<double, char const*, char const*>({
      {1e-5, R"({temperature="0.5 + 10 * t"})", "upstream"},
      {1e-10, R"("reflecting")", "auto"},
      {1e-10, R"("vacuum")", "second_order"},
  }));
  Radiation const program;
  program.write("cube.msh", msh_text(distorted_cube(3, shape, {0.15, 2.5, 0.1})));
  Results results = program.solve(
      {from_file, fmt::format("boundary={{default={}}}", boundary), "angles={polar=4,azimuthal=1}",
       R"(material.1.region={min="-1 -1 -1 cm",max="0.5 2 2 cm"})", "material.1.source=2",
       "material.1.source_window=0.01 0.03 ns", fmt::format("sweep.closure={}", closure),
       fmt::format("convergence.tolerance={}", tolerance)});
  check_balance(results, 0.02, tolerance);
  CHECK(largest(results["history/source_energy"]) > 0);
  CHECK(largest(results["history/iterations"]) <= 30);
}

TEST_CASE("A hot wall on cold, opaque zones gives no negative temperature, and conserves energy") {
  auto const [absorption, temperature] =
      GENERATE(table<char const*, char const*>({{"4e4", "0.001 keV"},
                                                {"4e4", "0 keV"},
                                                {"300 / T^3", "0.001 keV"},
                                                {"300 / T^3", "0 keV"}}));
  Results results = Radiation().solve(
      {seven_groups, fmt::format("material.absorption={}", absorption),
       fmt::format("material.temperature={}", temperature), "convergence.tolerance=1e-10"});
  for (double const value : results["zones/temperature"].numbers) CHECK((value >= 0 && value < 1));
  CHECK(largest(results["zones/temperature"]) > 0.1);
  check_balance(results, 0.02, 1e-10);
}

TEST_CASE("A source in a closed void, or in matter with no heat capacity, fills it evenly") {
  std::string const absorption = GENERATE("material.absorption=0", "material.absorption=50");
  Results results = Radiation().solve({R"(boundary={default="reflecting"})", absorption,
                                       "material.scattering=0", "material.heat_capacity=0",
                                       "material.temperature=0 keV", "material.source=100 * t"});
  double const energy = 50 * 0.04 * 0.04;
  CHECK(mismatch(results["zones/radiation_energy"].numbers, {energy}) < 1e-10);
  if (absorption.ends_with("50")) {
    CHECK(mismatch(results["zones/temperature"].numbers,
                   {std::pow(energy / radiation_constant, 0.25)}) < 1e-10);
  }
}

TEST_CASE("Mirrors stand for the rest of a symmetric problem") {
  Radiation const program;
  std::string const wall = R"(boundary={default={temperature="1 keV"}})";
  Results whole = program.solve({"mesh.box.zones=[4,4,4]", wall});
  Results octant = program.solve({"mesh.box.zones=[2,2,2]", "mesh.box.size=0.5 0.5 0.5 cm", wall,
                                  R"(boundary."x+"=reflecting)", R"(boundary."y+"=reflecting)",
                                  R"(boundary."z+"=reflecting)"});
  std::vector<double> expected;
  for (int const zone : {0, 1, 4, 5, 16, 17, 20, 21})
    expected.push_back(whole["zones/temperature"].numbers.at(zone));
  CHECK(mismatch(octant["zones/temperature"].numbers, expected) < 1e-10);

  // A layer between mirrors is solved as a slab. Very wide zones come to the same.
  Results slab = program.solve({"mesh.box.zones=[4,1,1]"});
  Results wide = program.solve({"mesh.box.zones=[4,2,2]", "mesh.box.size=1 1e6 1e6 cm"});
  check_same(wide, slab, 1e-8);
}

TEST_CASE("Residency, batches and ranks do not change the answer") {
  Radiation const program;
  program.write("cube.msh", msh_text(distorted_cube(4, Shape::hexahedron, {.jitter = 0.25})));
  Settings const base =
      GENERATE(Settings{seven_groups, larsen_opacity, "material.scattering=[0,1,30,30,1,0,5]"},
               Settings{seven_groups, larsen_opacity, from_file, R"(boundary={default="vacuum"})",
                        "sweep.closure=second_order"});
  Results resident = program.solve(base);
  CHECK(resident["ranks/streamed"].numbers.at(0) == 0);

  for (auto const& [ranks, mode, streaming, angles, groups] :
       {std::tuple{1, "streamed", "per_step", 1, 1},
        {1, "streamed", "per_iteration", 5, 3},
        {1, "streamed", "per_step", 24, 7},
        {1, "resident", "auto", 7, 3},
        {3, "resident", "auto", 24, 7},
        {4, "streamed", "per_step", 5, 3}}) {
    CAPTURE(ranks, mode, streaming, angles, groups);
    Settings settings = base;
    settings.push_back(fmt::format(R"(sweep.mode={})", mode));
    settings.push_back(fmt::format("sweep.streaming={}", streaming));
    settings.push_back(fmt::format("sweep.batch_angles={}", angles));
    settings.push_back(fmt::format("sweep.batch_groups={}", groups));
    Results results = program.solve(settings, ranks);
    check_same(results, resident);
    CHECK(results["ranks/batch_groups"].numbers.at(0) == groups);
    CHECK(results.contains("timings/exposed_h2d") == (std::string(mode) == "streamed"));
    CHECK(largest(results["ranks/angular_flux_bytes"]) <
          1.2 * 8 * largest(results["counters/unknowns"]) / ranks);
  }
}

TEST_CASE("Ranks may outnumber the zones") {
  Radiation const program;
  Results one = program.solve({"mesh.box.zones=[2,1,1]"});
  Results three = program.solve({"mesh.box.zones=[2,1,1]", "output.spectra=true"}, 3);
  check_same(three, one);
}

TEST_CASE("Thick scattering converges quickly in every group, to the diffusion solution") {
  Radiation const program;
  program.edit("in.toml", "[time]\nend = \"0.04 ns\"\nstep = \"0.02 ns\"\n", "");
  Results results = program.solve(
      {"mesh.box.zones=[20,2,1]", "groups.bounds=1 2 3 keV", "material.absorption=0",
       "material.scattering=[1e4,1e6]", "material.source=1", R"(boundary."x-"=reflecting)",
       "output.spectra=true", "convergence.tolerance=1e-8"},
      3);
  CHECK(largest(results["history/iterations"]) <= 30);
  // The flux is 3 scattering (1 - x^2) / 2, here averaged between the first zone's nodes.
  std::vector<double> const& spectrum = results["zones/spectrum"].numbers;
  double const shape = 1.5 * (1 - 0.05 * 0.05 / 2) / light_speed;
  CHECK_THAT(spectrum.at(0), WithinRel(1e4 * shape, 1e-3));
  CHECK_THAT(spectrum.at(1), WithinRel(1e6 * shape, 1e-3));
}

TEST_CASE("Every shape of zone has the thick diffusion limit") {
  Shape const shape = GENERATE(Shape::hexahedron, Shape::tetrahedron, Shape::prism, Shape::pyramid);
  Radiation const program;
  program.edit("in.toml", "[time]\nend = \"0.04 ns\"\nstep = \"0.02 ns\"\n", "");
  // The mean of the solution of -laplacian(u) = 1 in a unit cube that is 0 on its faces.
  double mean = 0;
  for (int i = 1; i < 60; i += 2) {
    for (int j = 1; j < 60; j += 2) {
      for (int k = 1; k < 60; k += 2)
        mean += 512 / std::pow(pi, 8) / square(i * j * k) / (i * i + j * j + k * k);
    }
  }
  auto const energy_with = [&](std::uint32_t zones) {
    program.write("cube.msh", msh_text(distorted_cube(zones, shape, {.jitter = 0.1})));
    return largest(
        program.solve({from_file, R"(boundary={default="vacuum"})", "angles.order=2",
                       "material.absorption=0", "material.scattering=1e5", "material.source=1",
                       "convergence.tolerance=1e-4"})["history/radiation_energy"]);
  };
  // Extrapolated to zones of no size, as the error is of second order.
  CAPTURE(shape);
  CHECK_THAT((4 * energy_with(12) - energy_with(6)) / 3, WithinRel(3e5 * mean / light_speed, 0.01));
}

TEST_CASE(
    "The second-order closure is right at the centre of a sphere, where rays follow the mesh") {
  Radiation const program;
  program.edit("in.toml", "[time]\nend = \"0.04 ns\"\nstep = \"0.02 ns\"\n", "");
  Results results = program.solve({R"(mesh={sphere={zones=8000,radius="1 cm"}})",
                                   R"(boundary={default="vacuum"})", "angles={polar=1,azimuthal=2}",
                                   "material.absorption=1", "material.scattering=0",
                                   "material.temperature=1 keV", "sweep.closure=second_order"});
  std::vector<double> const& centres = results["zones/centre"].numbers;
  std::size_t zone = 0;
  while (std::hypot(centres.at(3 * zone), centres.at(3 * zone + 1), centres.at(3 * zone + 2)) >
         0.01)
    ++zone;
  CHECK_THAT(results["zones/radiation_energy"].numbers[zone],
             WithinRel(radiation_constant * (1 - std::exp(-1)), 0.005));
}

TEST_CASE("A steady flux is in proportion to its source, however faint or bright") {
  Radiation const program;
  program.edit("in.toml", "[time]\nend = \"0.04 ns\"\nstep = \"0.02 ns\"\n", "");
  auto const energies = [&](double source) {
    Results results =
        program.solve({R"(boundary."x-"=vacuum)", "material.absorption=1",
                       "material.temperature=0 keV", fmt::format("material.source={}", source)});
    for (double& energy : results["zones/radiation_energy"].numbers) energy /= source;
    return results["zones/radiation_energy"].numbers;
  };
  CHECK(mismatch(energies(1e-40), energies(1)) < 1e-10);
  CHECK(mismatch(energies(1e40), energies(1)) < 1e-10);
}

TEST_CASE("A quarter of the angular flux is budget enough, and memory is as predicted") {
  Radiation const program;
  Settings settings{R"(mesh={sphere={zones=500,radius="1 cm"}})",
                    R"(boundary={default="vacuum"})",
                    "angles.order=8",
                    R"(groups={count=16,min="0.03 keV",max="20 keV"})",
                    "time.end=1e-4 ns",
                    "convergence.tolerance=1e-2"};
  Results resident = program.solve(settings);
  double const budget = 8 * largest(resident["counters/unknowns"]) / 4;
  settings.push_back(fmt::format("sweep.gpu_memory={} B", budget));
  Results streamed = program.solve(settings);
  CHECK(largest(streamed["ranks/streamed"]) == 1);
  CHECK(largest(streamed["ranks/gpu_peak_bytes"]) <= budget);
  for (Results* const results : {&resident, &streamed}) {
    CHECK((*results)["ranks/gpu_peak_bytes"] == (*results)["ranks/gpu_predicted_bytes"]);
  }
  std::string const report = program.run(Radiation::command(settings, "check")).out;
  auto const megabytes_after = [&](std::string const& words) {
    return std::stod(report.substr(report.find(words) + words.size()));
  };
  CHECK_THAT(report, mentions("streamed"));
  CHECK_THAT(1e6 * megabytes_after("GPU memory"),
             WithinRel(largest(streamed["ranks/gpu_peak_bytes"]), 0.02));
  settings.back() = fmt::format("sweep.gpu_memory={} MB", megabytes_after("would do is"));
  Results least = program.solve(settings);
  check_same(least, resident, 1e-2);

  settings.push_back("sweep.mode=resident");
  for (char const* verb : {"check", "run"}) {
    Exit const exit = program.run(Radiation::command(settings, verb));
    CHECK(exit.status == 2);
    CHECK_THAT(exit.err, mentions("needs at least"));
  }
}

TEST_CASE("A step that does not converge is retried shorter, or fails on every rank") {
  Radiation const program;
  Settings settings{"convergence.acceleration=false", "convergence.max_sweeps=25",
                    "convergence.tolerance=1e-8", "sweep.mode=streamed"};
  Exit const retried = program.run(Radiation::command(settings));
  REQUIRE(retried.status == 0);
  CHECK_THAT(retried.err, mentions("warning: the step of 0.02 ns from 0 ns did not converge"));
  Results results = read_results(program.path() / "in.h5");
  CHECK(largest(results["counters/retries"]) > 0);
  CHECK(results["history/time"].numbers.back() == 0.04);
  check_balance(results, 0.02, 1e-8);

  // The failed attempts have left no trace in the first step that was kept.
  Results direct =
      program.solve({fmt::format("time.end={} ns", results["history/time"].numbers.at(0))});
  CHECK_THAT(results["history/material_energy"].numbers.at(0),
             WithinRel(direct["history/material_energy"].numbers.at(0), 1e-7));

  std::string const earlier = read_file(program.path() / "in.h5");
  settings.push_back("convergence.retries=0");
  Exit const failed = program.run_on(2, Radiation::command(settings));
  CHECK_THAT(failed.out, mentions("status 1\nstatus 1\n"));
  CHECK_THAT(failed.err, mentions("error: the step of 0.02 ns"));
  CHECK((read_file(program.path() / "in.h5") == earlier));
}

TEST_CASE("Snapshots hold the state at their times, and the manual names every result") {
  Radiation const program;
  Results early = program.solve({seven_groups, "time.end=0.02 ns"});
  Results results = program.solve(
      {seven_groups, "output.snapshots=0 0.02 ns", "output.spectra=true", "sweep.mode=streamed"});
  CHECK(mismatch(results["snapshots/0/temperature"].numbers, {0.3}) < 1e-14);
  CHECK(mismatch(results["snapshots/1/temperature"].numbers, early["zones/temperature"].numbers) <
        1e-10);
  std::vector<double> const& spectrum = results["zones/spectrum"].numbers;
  CHECK_THAT(std::accumulate(spectrum.end() - 7, spectrum.end(), 0.0),
             WithinRel(results["zones/radiation_energy"].numbers.back(), 1e-12));
  CHECK_THAT(read_file(program.path() / "in.xdmf"), mentions("in.h5:/zones/temperature"));

  std::string const manual = read_file(source_path("docs/output.md"));
  for (auto const& [path, item] : results) {
    if (path.find('/') != std::string::npos) CHECK(!item.units.empty());
    CHECK_THAT(manual, mentions(path.substr(path.rfind('/') + 1) + "`"));
  }
}

TEST_CASE("Earlier steps shorten the later ones of a linear problem, and keep the answer") {
  Radiation const program;
  Settings settings{"mesh.box.zones=[20,1,1]", "material.absorption=3",
                    "material.heat_capacity=4 * a * T^3", "time.end=0.4 ns",
                    "convergence.tolerance=1e-8"};
  Results mixed = program.solve(settings);
  std::vector<double> const& sweeps = mixed["history/iterations"].numbers;
  // With no memory of other steps, none takes fewer than 7.
  CHECK(*std::min_element(sweeps.begin(), sweeps.end()) < 7);
  settings.push_back("convergence.history=0");
  Results plain = program.solve(settings);
  check_same(mixed, plain, 1e-7);
}

TEST_CASE("Adaptive steps grow as a box comes to equilibrium") {
  Results results = Radiation().solve({"mesh.box.zones=[4,1,1]", R"(boundary."x+"=reflecting)",
                                       R"(time={end="100 ns",initial_step="1e-4 ns"})",
                                       "convergence.tolerance=1e-8"});
  CHECK(results["history/time"].numbers.size() < 100);
  CHECK(results["history/time"].numbers.back() == 100);
  CHECK(mismatch(results["zones/temperature"].numbers, {1}) < 1e-7);
}

TEST_CASE("A problem with no answer is refused") {
  Radiation const program;
  Exit const melted = program.run(Radiation::command({"material.heat_capacity=0.02 * (0.35 - T)"}));
  CHECK(melted.status == 2);
  CHECK_THAT(melted.err, mentions("a zone has reached"));

  program.edit("in.toml", "[time]\nend = \"0.04 ns\"\nstep = \"0.02 ns\"\n", "");
  Exit const trapped = program.run(
      Radiation::command({R"(boundary={default="reflecting"})", "material.absorption=0"}));
  CHECK(trapped.status == 2);
  CHECK_THAT(trapped.err, mentions("no steady state"));
}

}  // namespace fluence::test
