#include "app/radiation_program.hpp"
#include "core/text.hpp"
#include "core/units.hpp"

namespace fluence::test {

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

TEST_CASE("Energy is conserved to the tolerance, through cycles and curved mirrors") {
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

TEST_CASE("Thick scattering converges quickly in every group, to the diffusion solution") {
  Radiation const program;
  program.edit("in.toml", "[time]\nend = \"0.04 ns\"\nstep = \"0.02 ns\"\nmethod = \"euler\"\n",
               "");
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
  program.edit("in.toml", "[time]\nend = \"0.04 ns\"\nstep = \"0.02 ns\"\nmethod = \"euler\"\n",
               "");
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

TEST_CASE("Thick zones of every shape converge in few sweeps, however flat and uneven") {
  Shape const shape = GENERATE(Shape::hexahedron, Shape::tetrahedron, Shape::prism, Shape::pyramid);
  Radiation const program;
  program.edit("in.toml", "[time]\nend = \"0.04 ns\"\nstep = \"0.02 ns\"\nmethod = \"euler\"\n",
               "");
  radiation::Mesh mesh = distorted_cube(4, shape, {.jitter = 0.2});
  for (Vec3& node : mesh.nodes) node.z *= 0.02;
  program.write("cube.msh", msh_text(mesh));
  Results results = program.solve({from_file, R"(boundary={default="vacuum"})",
                                   "material.absorption=0.01", "material.scattering=3000",
                                   "material.source=1", "convergence.tolerance=1e-6"});
  CAPTURE(shape);
  CHECK(largest(results["history/iterations"]) <= 50);
}

TEST_CASE("The default closure is right at the centre of a sphere, where rays follow the mesh") {
  Radiation const program;
  program.edit("in.toml", "[time]\nend = \"0.04 ns\"\nstep = \"0.02 ns\"\nmethod = \"euler\"\n",
               "");
  Results results = program.solve({R"(mesh={sphere={zones=8000,radius="1 cm"}})",
                                   R"(boundary={default="vacuum"})", "angles={polar=1,azimuthal=2}",
                                   "material.absorption=1", "material.scattering=0",
                                   "material.temperature=1 keV"});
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
  program.edit("in.toml", "[time]\nend = \"0.04 ns\"\nstep = \"0.02 ns\"\nmethod = \"euler\"\n",
               "");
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
  Results results =
      Radiation().solve({"mesh.box.zones=[4,1,1]", R"(boundary."x+"=reflecting)",
                         R"(time={method="euler",end="100 ns",initial_step="1e-4 ns"})",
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

  program.edit("in.toml", "[time]\nend = \"0.04 ns\"\nstep = \"0.02 ns\"\nmethod = \"euler\"\n",
               "");
  Exit const trapped = program.run(
      Radiation::command({R"(boundary={default="reflecting"})", "material.absorption=0"}));
  CHECK(trapped.status == 2);
  CHECK_THAT(trapped.err, mentions("no steady state"));
}

TEST_CASE("A value that goes bad during a run ends it with one message, and no result") {
  struct Case {
    Settings settings;
    int status;
    char const* message;
  };
  // The first two go bad only beside the hot wall, and the source on every rank.
  Case const cases[]{
      {{"material.absorption=10 * sqrt(0.31 - T)"}, 2, "nan at T = "},
      {{"material.heat_capacity=0.02 * (0.35 - T)"}, 2, "a zone has reached"},
      {{"material.source=1 / (t - 0.0301)^2"}, 2, "is inf at t = 0.0301 ns"},
      {{"material.source=1e100", "material.absorption=1e20", "mesh.box.size=1e25 1e25 1e25 cm"},
       1,
       "gave numbers that are not finite in sweep 1; use shorter steps, or check the sizes"}};
  Radiation program;
  // The last case does not overflow in a CPU's usual kernel.
  program.wrap("env FLUENCE_SWEEP_KERNEL=corners");
  for (auto const& [settings, status, message] : cases) {
    Exit const exit = program.run_on(2, Radiation::command(settings));
    INFO(exit.err);
    // A job that is aborted gives its status to mpirun, and otherwise each rank prints its own.
    CHECK((exit.status == status || exit.out.ends_with(fmt::format("status {}\n", status))));
    CHECK_THAT(exit.err, mentions(message));
    CHECK(exit.err.find("fluence: error") == exit.err.rfind("fluence: error"));
    CHECK(!std::filesystem::exists(program.path() / "in.h5"));
  }
}

}  // namespace fluence::test
