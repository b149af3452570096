#include <fmt/format.h>

#include <algorithm>

#include "radiation/simulation.hpp"
#include "support/catch.hpp"
#include "support/device.hpp"
#include "support/files.hpp"
#include "support/meshes.hpp"

// Three ranks run these cases, either together or each on its own.
namespace fluence::test {
namespace {

namespace fs = std::filesystem;
using namespace radiation;
using Settings = std::vector<std::string>;

parallel::World const& together() {
  static parallel::World const world;
  use_device();
  return world;
}

parallel::World const& alone() { return parallel::World::alone(); }

Settings operator+(Settings settings, Settings const& more) {
  settings.insert(settings.end(), more.begin(), more.end());
  return settings;
}

/// Counts the chances for a checkpoint, and takes every `every`th.
class Keeper : public io::Checkpointer {
 public:
  Keeper(parallel::World const& world, fs::path directory, int every)
      : world_(world), directory_(std::move(directory)), every_(every) {}

  io::Due due_here() const override { return io::Due::no; }
  io::Due due() override {
    return every_ > 0 && chances_++ % every_ == 0 ? io::Due::by_interval : io::Due::no;
  }
  void write(std::function<void(io::CheckpointWriter&)> const& contents) override {
    io::CheckpointWriter file(world_, kept.emplace_back(directory_ / std::to_string(chances_)));
    contents(file);
    file.commit();
  }

  std::vector<fs::path> kept;

 private:
  parallel::World const& world_;
  fs::path directory_;
  int every_;
  int chances_ = 0;
};

/// A warm box beside a hot wall, which each case changes.
class Runs {
 public:
  explicit Runs(Settings base) : base_(std::move(base)) {}
  ~Runs() { together().all(true); }  // others may still be reading the root's files
  Runs(Runs const&) = delete;
  Runs& operator=(Runs const&) = delete;

  Scratch const scratch;

  Keeper keeper(parallel::World const& world, int every) const {
    return {world, parallel::Ranks(world).first_text(scratch.path()), every};
  }

  Results run(parallel::World const& world, Settings const& settings, Keeper& keeper,
              fs::path const& from = {}) const {
    auto const input = scratch.write("in.toml", R"(
mesh.box = { zones = [3, 2, 2], size = "1 1 1 cm" }
angles.order = 4
groups = { count = 3, min = "0.05 keV", max = "12 keV" }
convergence.tolerance = 1e-11
output.spectra = true
material = [{ absorption = "3 / T / E", scattering = 2, heat_capacity = 0.02, temperature = "0.3 keV" }]
boundary = { default = "reflecting", "x-" = { temperature = "1 keV" }, "x+" = "vacuum" }
)");
    Problem const problem = read_problem(io::Section::load(input, base_ + settings), world);
    Model const model(problem, world);
    exec::Profile profile;
    Simulation simulation(world, model, plan_memory(model, world), profile);
    if (!from.empty()) simulation.restore(io::CheckpointReader(world, from));
    return simulation.run(nullptr, keeper);
  }

  Results run(parallel::World const& world, Settings const& settings,
              fs::path const& from = {}) const {
    Keeper none = keeper(world, 0);
    return run(world, settings, none, from);
  }

 private:
  Settings base_;
};

/// The largest difference between two runs' fields and histories, each relative to its largest
/// value; not a number if any value is not.
double distance_between(Results const& results, Results const& expected) {
  double worst = 0;
  auto const compare = [&](std::vector<double> const& values, std::vector<double> const& wanted) {
    if (values.size() != wanted.size()) worst = infinity;
    for (std::size_t i = 0; i < values.size() && worst < infinity; ++i) {
      if (values[i] == wanted[i]) continue;
      double const error = std::abs(values[i] - wanted[i]) / std::ranges::max(wanted);
      if (!(error <= worst)) worst = error;
    }
  };
  auto const lists = [](Results run) {
    std::vector<std::vector<double>> all{
        {run.initial_material_energy, run.initial_radiation_energy}, {1.0 * run.retries}, {}};
    run.snapshots.push_back(run.last);
    for (Fields const& fields : run.snapshots) {
      all[2].push_back(fields.time);
      all.insert(all.end(), {fields.temperature, fields.radiation_energy, fields.spectrum});
    }
    for (auto const member : {&StepRecord::time, &StepRecord::material_energy,
                              &StepRecord::radiation_energy, &StepRecord::outflow_energy}) {
      all.emplace_back();
      for (StepRecord const& step : run.history) all.back().push_back(step.*member);
    }
    return all;
  };
  auto const found = lists(results);
  auto const wanted = lists(expected);
  if (found.size() != wanted.size()) return infinity;
  for (std::size_t i = 0; i < found.size(); ++i) compare(found[i], wanted[i]);
  return worst;
}

void check_history(Results const& results, double tolerance) {
  std::uint64_t sweeps = 0;
  for (StepRecord const& step : results.history) {
    sweeps += step.iterations;
    CHECK(step.energy_error <= tolerance);
  }
  CHECK(sweeps == results.sweeps);
}

}  // namespace

TEST_CASE("Every checkpoint restarts, through snapshots, adaptive steps and retries") {
  // In the second, a step fails as the wall lights up, after a number of sweeps that a restart does
  // not change.
  int const rank = together().rank();
  Runs const runs(
      rank < 2
          ? Settings{R"(time={method="euler",end="0.004 ns",initial_step="0.001 ns",max_change=0.5})",
                     "output.snapshots=0 0.002 ns"}
          : Settings{
                R"(time={method="euler",end="0.02 ns",step="0.01 ns"})", "material.absorption=10",
                "convergence.acceleration=false", "convergence.max_sweeps=20",
                R"(boundary={default="reflecting","x-"={temperature="t > 0.011 ? 1 : 0.3"}})"});
  Settings const how{rank == 1 ? "sweep.mode=streamed" : "sweep.mode=resident", "angles.order=2"};
  Results const expected = runs.run(alone(), how);
  REQUIRE(expected.history.size() > 2);
  CHECK((expected.retries > 0) == (rank == 2));

  Keeper keeper = runs.keeper(alone(), rank < 2 ? 1 : 5);
  CHECK(distance_between(runs.run(alone(), how, keeper), expected) < 1e-10);
  REQUIRE(keeper.kept.size() > 2 * expected.history.size());
  for (fs::path const& checkpoint : keeper.kept) {
    CAPTURE(rank, checkpoint);
    Results const results = runs.run(alone(), how, checkpoint);
    CHECK(distance_between(results, expected) < 1e-10);
    check_history(results, 1e-11);
    CHECK(results.sweeps >= 0.8 * expected.sweeps);
    CHECK(results.diffusion_iterations >= 0.8 * expected.diffusion_iterations);
    CHECK(results.ranks[0].streamed_passes >= expected.ranks[0].streamed_passes);
  }
}

TEST_CASE("A checkpoint between two rows goes on with the same steps, on other ranks") {
  Runs const runs({R"(time={end="0.004 ns",step="0.002 ns",tolerance=0.1})", "angles.order=2",
                   R"(boundary."x-"={temperature="t > 0.003 ? 1 : 0.3"})"});
  Results const expected = runs.run(alone(), {});
  REQUIRE(expected.rejections > 0);
  Keeper keeper = runs.keeper(together(), static_cast<int>(expected.sweeps / 4));
  runs.run(together(), {}, keeper);
  REQUIRE(keeper.kept.size() > 3);
  for (fs::path const& checkpoint : keeper.kept) {
    Results const results = runs.run(alone(), {"sweep.mode=streamed"}, checkpoint);
    CHECK(distance_between(results, expected) < 1e-9);
    CHECK(results.steps == expected.steps);
    CHECK(results.rejections == expected.rejections);
    check_history(results, 1e-11);
  }
}

TEST_CASE("A checkpoint restarts on other ranks, batches, residencies and precisions") {
  struct Layout {
    parallel::World const& world;
    Settings settings;
  };
  Settings const spilled{"sweep.mode=streamed", "sweep.host_memory=200 kB", "sweep.scratch=."};
  Settings const narrow{"sweep.batch_angles=5", "sweep.batch_groups=2"};
  Settings const single{"sweep.precision=single"};
  std::vector<std::pair<Layout, Layout>> const changes{
      {{alone(), {}}, {together(), spilled + narrow}},
      {{together(), spilled + Settings{"sweep.streaming=per_iteration"}}, {alone(), narrow}},
      {{alone(), spilled + narrow + single}, {alone(), {"sweep.mode=streamed"}}},
      {{alone(), narrow + Settings{"sweep.mode=streamed"}}, {alone(), single}}};
  int const change = GENERATE(0, 1, 2, 3);
  CAPTURE(change);
  auto const& [before, after] = changes[change];

  Runs const runs({R"(mesh={file="cube.msh"})", R"(boundary={default="vacuum"})",
                   R"(time={method="euler",end="0.02 ns",step="0.01 ns"})",
                   "output.snapshots=0.01 ns"});
  Shape const shape =
      std::array{Shape::pyramid, Shape::hexahedron, Shape::prism, Shape::tetrahedron}[change];
  runs.scratch.write("cube.msh", msh_text(distorted_cube(change == 1 ? 3 : 2, shape,
                                                         {.jitter = 0.15, .twist = 2})));
  Results const expected = runs.run(after.world, {});

  Keeper keeper = runs.keeper(before.world, expected.history[0].iterations + 1);
  Results const whole = runs.run(before.world, before.settings, keeper);
  fs::path const in_second_step = parallel::Ranks(after.world).first_text(keeper.kept.at(1));
  Results const results = runs.run(after.world, after.settings, in_second_step);
  CHECK(results.history[0].iterations == whole.history[0].iterations);
  CHECK(distance_between(results, expected) < (change < 2 ? 1e-10 : 0x1p-23));
  CHECK(((change == 0 ? results : whole).ranks[0].spilled_flux_bytes > 0) == (change < 3));
}

TEST_CASE("A steady solve keeps its progress, at mirrors and in cycles too") {
  bool const has_mirrors = GENERATE(true, false);
  CAPTURE(has_mirrors);
  Settings base{"convergence.acceleration=false", "material.absorption=2", "material.scattering=1"};
  if (!has_mirrors)
    base = base + Settings{R"(mesh={file="cube.msh"})", R"(boundary={default="vacuum"})"};
  Runs const runs(base);
  runs.scratch.write("cube.msh",
                     msh_text(distorted_cube(3, Shape::hexahedron, {.jitter = 0.15, .twist = 2})));
  parallel::World const& before = has_mirrors ? together() : alone();
  Results const expected = runs.run(alone(), {});
  REQUIRE(expected.sweeps > 12);

  Keeper keeper = runs.keeper(before, expected.sweeps - 5);
  runs.run(before, {}, keeper);
  Results const results = runs.run(alone(), {}, keeper.kept.at(1));
  CHECK(distance_between(results, expected) < 1e-10);
  CHECK(results.sweeps == expected.sweeps);
}

}  // namespace fluence::test
