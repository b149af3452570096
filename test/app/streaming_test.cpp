#include "app/radiation_program.hpp"

namespace fluence::test {

TEST_CASE("Residency, batches and ranks do not change the answer") {
  Radiation const program;
  program.write("cube.msh", msh_text(distorted_cube(4, Shape::hexahedron, {.jitter = 0.25})));
  Settings const base =
      GENERATE(Settings{seven_groups, larsen_opacity, "material.scattering=[0,1,30,30,1,0,5]"},
               Settings{seven_groups, larsen_opacity, from_file, R"(boundary={default="vacuum"})",
                        "sweep.closure=upstream"});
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

TEST_CASE("The sweep's kernels agree") {
  Radiation program;
  program.write("cube.msh",
                msh_text(distorted_cube(3, Shape::hexahedron, {.jitter = 0.2, .twist = 0.8})));
  Settings const settings =
      GENERATE(Settings{"sweep.closure=upstream", "sweep.batch_angles=7"},
               Settings{from_file, R"(boundary={default="vacuum"})", seven_groups, larsen_opacity,
                        "sweep.mode=streamed", "sweep.batch_groups=4"});
  program.wrap("env FLUENCE_SWEEP_KERNEL=zones");
  Results expected = program.solve(settings);
  for (char const* kernel : {"corners", "slices"}) {
    program.wrap(fmt::format("env FLUENCE_SWEEP_KERNEL={}", kernel));
    Results results = program.solve(settings);
    check_same(results, expected);
    CHECK(results["ranks/gpu_peak_bytes"] == results["ranks/gpu_predicted_bytes"]);
  }
}

TEST_CASE("Ranks may outnumber the zones") {
  Radiation const program;
  Results one = program.solve({"mesh.box.zones=[2,1,1]"});
  Results three = program.solve({"mesh.box.zones=[2,1,1]", "output.spectra=true"}, 3);
  check_same(three, one);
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
  check_same(streamed, resident, 1e-2);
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

TEST_CASE("More ranks take no more sweeps, through cycles and every shape of zone") {
  Radiation const program;
  Shape const shape = GENERATE(Shape::hexahedron, Shape::tetrahedron, Shape::prism, Shape::pyramid);
  program.write("cube.msh", msh_text(distorted_cube(4, shape, {.jitter = 0.15, .twist = 2})));
  Settings const settings{from_file, R"(boundary={default="vacuum"})", "material.absorption=0.5",
                          "material.scattering=0.1", "convergence.tolerance=1e-11"};
  Results one = program.solve(settings);
  Results six = program.solve(settings, 6);
  check_same(six, one, 1e-9);
  CHECK(largest(six["counters/sweeps"]) <= largest(one["counters/sweeps"]) + 2);
}

TEST_CASE("Ranks cut the same cycles as one does") {
  Radiation const program;
  program.write("cube.msh", msh_text(distorted_cube(6, Shape::tetrahedron, {.twist = 2.5})));
  // Without acceleration and far from convergence, the result depends on every lagged face.
  Settings const settings{from_file,
                          R"(boundary={default="vacuum"})",
                          "angles={polar=4,azimuthal=1}",
                          "material.absorption=0.5",
                          R"(time={method="euler",end="1 ns",step="1 ns"})",
                          "convergence={tolerance=0.1,acceleration=false}"};
  REQUIRE_THAT(program.run(Radiation::command(settings, "check")).out, !mentions(" 0 lagged"));
  Results one = program.solve(settings);
  Results five = program.solve(settings, 5);
  check_same(five, one, 1e-12);
}

TEST_CASE("Ranks agree on regions and boundaries that only some of them have") {
  Radiation const program;
  program.edit("in.toml", "[boundary]", R"([[material]]
region = { min = "0.8 0.7 0 cm", max = "1 1 1 cm" }
source = 3
[boundary])");
  Settings const settings{"mesh.box.zones=[8,8,1]"};
  Results one = program.solve(settings);
  Results four = program.solve(settings, 4);
  check_same(four, one);

  program.edit("in.toml", "absorption",
               "region = { min = \"0 0 0 cm\", max = \"0.9 1 1 cm\" }\nabsorption");
  std::string const message = program.run(Radiation::command(settings)).err;
  CHECK_THAT(message, mentions("covers 6 of the 64 zones"));
  CHECK_THAT(program.run_on(4, Radiation::command(settings)).err, mentions(message));
}

TEST_CASE("Lagged rank boundaries give the same answer, in more sweeps") {
  Radiation const program;
  Settings settings{"mesh.box.zones=[8,3,3]", R"(boundary={default="vacuum"})",
                    "material.absorption=0.5", "convergence.tolerance=1e-11"};
  Results pipelined = program.solve(settings, 4);
  settings.emplace_back("sweep.rank_boundaries=lagged");
  Results lagged = program.solve(settings, 4);
  check_same(lagged, pipelined, 1e-9);
  CHECK(largest(lagged["counters/sweeps"]) > largest(pipelined["counters/sweeps"]));
}

TEST_CASE("The check simulates a step on many ranks") {
  Radiation const program;
  std::string const check = Radiation::command({"mesh.box.zones=[6,6,6]"}, "check");
  auto const efficiency = [&](std::string const& flags) {
    std::string const text = program.run(check + " --ranks 8 " + flags).out;
    return std::stod(text.substr(text.rfind(' ')));
  };
  // Octants of a cube are alike, and each has three inner sides. A diagonal has 3 n - 2 levels.
  std::string const text = program.run(check + " --ranks 1,8 --network 0,1e7").out;
  CHECK_THAT(text, mentions("1      1x1x1         216       0      16         0"));
  CHECK_THAT(text, mentions("100.0%"));
  CHECK_THAT(text, mentions("8      2x2x2          27      27"));
  CHECK(efficiency("--network 1e-3,1e9") < efficiency("--network 1e-6,1e9"));
  CHECK(efficiency("--zones-per-rank 1000") < efficiency("--zones-per-rank 1000000"));
  for (char const* flags : {"0", "217", "2 --network 40us", "2 --timings none.h5"}) {
    CHECK(program.run(check + " --ranks " + flags).status == 2);
  }
}

TEST_CASE("What fits of the flux stays on the device") {
  Radiation const program;
  Settings settings{seven_groups,     larsen_opacity,          R"(boundary={default="vacuum"})",
                    "angles.order=8", "convergence.history=2", "sweep.batch_angles=4"};
  Results resident = program.solve(settings);
  double const flux = largest(resident["ranks/angular_flux_bytes"]);
  settings.push_back(
      fmt::format("sweep.gpu_memory={} B", largest(resident["ranks/gpu_peak_bytes"]) - flux / 4));
  settings.push_back(GENERATE("sweep.streaming=per_step", "sweep.streaming=per_iteration"));
  Results part = program.solve(settings);
  check_same(part, resident);
  CHECK(largest(part["ranks/resident_flux_bytes"]) > flux / 2);
  CHECK(largest(part["ranks/pinned_flux_bytes"]) > flux / 4);
  CHECK(largest(part["ranks/resident_flux_bytes"]) + largest(part["ranks/pinned_flux_bytes"]) ==
        flux);
}

TEST_CASE("In a tight budget the iterations sweep more angles at once than the streamed pass") {
  Radiation const program;
  auto const [ranks, angles] = GENERATE(table<int, int>({{1, 20}, {3, 20}, {1, 10}}));
  Settings settings{seven_groups, larsen_opacity, "angles.order=8", "convergence.history=2",
                    R"(boundary={default="vacuum"})"};
  Results resident = program.solve(settings);
  settings.insert(settings.end(),
                  {"sweep.mode=streamed", fmt::format("sweep.batch_angles={}", angles)});
  double const budget = largest(program.solve(settings, ranks)["ranks/gpu_peak_bytes"]);
  settings.back() = fmt::format("sweep.gpu_memory={} B", budget);
  CHECK_THAT(program.run_on(ranks, Radiation::command(settings, "check")).out,
             mentions("while the flux is not moving"));
  Results tight = program.solve(settings, ranks);
  check_same(tight, resident);
  CHECK(largest(tight["ranks/gpu_peak_bytes"]) <= budget);
  CHECK(tight["ranks/gpu_peak_bytes"] == tight["ranks/gpu_predicted_bytes"]);
}

TEST_CASE("A flux beyond the host's budget goes to a file, which does not outlast the run") {
  Radiation const program;
  std::filesystem::create_directory(program.path() / "room");
  Settings settings{seven_groups, larsen_opacity, "time.end=0.06 ns"};
  Results resident = program.solve(settings);
  auto const [ranks, streaming] = GENERATE(table<int, char const*>(
      {{1, "sweep.streaming=per_step"}, {2, "sweep.streaming=per_iteration"}}));
  settings.insert(settings.end(), {"sweep.mode=streamed", streaming, "sweep.host_memory=200 kB",
                                   "sweep.scratch=room"});
  Results spilled = program.solve(settings, ranks);
  check_same(spilled, resident);
  CHECK(spilled["ranks/spilled_flux_bytes"] == spilled["ranks/angular_flux_bytes"]);
  CHECK(std::filesystem::is_empty(program.path() / "room"));

  for (auto const& [setting, cause] : {std::pair{"sweep.host_memory=1 kB", "needs at least"},
                                       {"sweep.scratch=in.toml", "is not a directory"},
                                       {"sweep.scratch=nowhere", "does not exist"}}) {
    settings.emplace_back(setting);
    Exit const exit = program.run(Radiation::command(settings));
    CHECK(exit.status == 2);
    CHECK_THAT(exit.err, mentions(cause));
    settings.pop_back();
  }
}

TEST_CASE("Streaming per step follows steps that adapt, and steps that are retried") {
  Radiation const program;
  bool const adapts = GENERATE(true, false);
  // The second step fails, as the wall lights up in it.
  Settings settings =
      adapts
          ? Settings{R"(time={method="euler",end="0.04 ns",initial_step="0.004 ns",max_change=0.5})"}
          : Settings{"convergence.acceleration=false", "convergence.max_sweeps=25",
                     "convergence.tolerance=1e-8", R"(boundary."x+"=reflecting)",
                     R"(boundary."x-"={temperature="t > 0.021 ? 1 : 0.3"})"};
  auto const solve = [&] {
    REQUIRE(program.run(Radiation::command(settings)).status == 0);
    return read_results(program.path() / "in.h5");
  };
  Results resident = solve();
  settings.emplace_back("sweep.mode=streamed");
  Results streamed = solve();
  check_same(streamed, resident);
  CHECK(streamed["history/time"].numbers.size() > 2);
  CHECK((largest(streamed["counters/retries"]) == 0) == adapts);
  if (!adapts) CHECK(streamed["history/time"].numbers.at(0) == 0.02);
}

TEST_CASE("Single precision halves the flux, and errs by a float's rounding at any brightness") {
  Radiation const program;
  double const source = GENERATE(1e-60, 1.0, 1e60);
  Settings settings{R"(boundary={default="vacuum"})", "material.absorption=0",
                    "material.temperature=0 keV", fmt::format("material.source={}", source),
                    "time.end=0.06 ns"};
  Results full = program.solve(settings);
  settings.emplace_back("sweep.precision=single");
  settings.push_back(source == 1 ? "sweep.mode=resident" : "sweep.mode=streamed");
  Results single = program.solve(settings);
  CHECK(2 * largest(single["ranks/angular_flux_bytes"]) ==
        largest(full["ranks/angular_flux_bytes"]));
  double const error =
      mismatch(single["zones/radiation_energy"].numbers, full["zones/radiation_energy"].numbers);
  CHECK(error > 1e-11);
  CHECK(error < 0x1p-24);
}

}  // namespace fluence::test
