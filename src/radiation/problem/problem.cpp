#include "radiation/problem/problem.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>
#include <tuple>

#include "core/units.hpp"
#include "exec/device.hpp"
#include "radiation/problem/beams.hpp"
#include "radiation/problem/instruments.hpp"
#include "radiation/problem/materials.hpp"
#include "radiation/problem/mirrors.hpp"
#include "radiation/problem/phase_space.hpp"
#include "radiation/problem/regions.hpp"

namespace fluence::radiation {
namespace {

using io::Dimension;
using io::Section;

double read_duration(Section const& input, std::string_view key) {
  double const duration = input.quantity(key, Dimension::time, "ns");
  if (duration < 1e-30 || duration > 1e30) {
    input.refuse(key, duration > 0 ? "is out of range" : "is not positive",
                 "use a time from 1e-30 to 1e30 ns");
  }
  return duration;
}

/// Reads the key that no step may exceed.
double read_longest_step(Section const& input, std::string_view key, double end) {
  double const step = read_duration(input, key);
  if (end / step > 1e9) {
    input.refuse(key, fmt::format("makes {:.3g} steps", end / step),
                 "check its unit, and that of time.end: the most is 1e9 steps");
  }
  return step;
}

TimeControl read_time(Section const& input) {
  input.allow({"end", "step", "initial_step", "max_step", "max_change", "method", "tolerance"});
  TimeControl time;
  input.set_default("method", "auto");
  time.method = input.choice<TimeMethod>(
      "method", {{"auto", TimeMethod::automatic}, {"euler", TimeMethod::euler}});
  if (time.controls_error() || input.has("tolerance")) {
    time.tolerance = input.number("tolerance", 1e-5, 0.1, 0.01);
  }
  time.end = read_duration(input, "end");
  time.adapts = input.has("initial_step") && !input.has("step");
  if (time.adapts) {
    input.copy_default("max_step", "end");
    time.max_step = read_longest_step(input, "max_step", time.end);
    time.step = std::min(read_duration(input, "initial_step"), time.max_step);
    time.max_change = time.controls_error() && !input.has("max_change")
                          ? infinity
                          : input.number("max_change", 1e-6, 10, default_max_change);
    return time;
  }
  constexpr char const* remedy = "give step for fixed steps, or initial_step for adaptive ones";
  if (!input.has("step")) input.refuse("step", "", remedy);
  for (char const* key : {"initial_step", "max_step", "max_change"}) {
    if (input.has(key))
      input.refuse(key, "is for adaptive steps, but time.step fixes them", remedy);
  }
  time.step = time.max_step = read_longest_step(input, "step", time.end);
  return time;
}

/// A whole number, or none for "auto", which is the default.
std::optional<std::int64_t> read_count(Section const& input, std::string_view key,
                                       std::int64_t least, std::int64_t most) {
  input.set_default(key, "auto");
  if (input.is(key, "auto")) return std::nullopt;
  if (input.kind(key) != io::Kind::number) {
    input.refuse(key, "is not a count", "write \"auto\", or a whole number without quotes");
  }
  return input.integer(key, least, most);
}

Convergence read_convergence(Section const& input, std::optional<TimeControl> const& time) {
  input.allow({"tolerance", "max_sweeps", "retries", "acceleration", "history", "max_uncovered"});
  Convergence convergence;
  // The iteration must leave less than the error that a step is allowed.
  double const of_step = time && time->controls_error() ? square(time->tolerance) : 1;
  convergence.tolerance = input.number("tolerance", 1e-14, 0.1, std::min(1e-6, of_step));
  convergence.max_sweeps = input.integer("max_sweeps", 1, 1'000'000'000, time ? 500 : 5000);
  convergence.retries = input.integer("retries", 0, 30, 8);
  convergence.accelerate = input.flag("acceleration", true);
  convergence.history = read_count(input, "history", 0, 10);
  convergence.max_uncovered = input.number("max_uncovered", 0, 1, 0.03);
  return convergence;
}

std::optional<std::size_t> read_bytes(Section const& input, char const* key) {
  input.set_default(key, "auto");
  if (input.is(key, "auto")) return std::nullopt;
  double const bytes = input.quantity(key, Dimension::memory, "B");
  if (bytes < 1 || bytes > 1e18) {
    input.refuse(key, "is out of range", R"(write a size such as "8 GB", or "auto")");
  }
  return static_cast<std::size_t>(std::round(bytes));
}

/// Batch systems point TMPDIR at the node's own disk. /tmp itself is often in memory.
std::filesystem::path read_scratch(Section const& input) {
  input.set_default("scratch", "auto");
  if (input.is("scratch", "auto")) {
    char const* const directory = std::getenv("TMPDIR");
    return directory != nullptr && *directory != 0 ? directory : ".";
  }
  std::filesystem::path directory = input.file("scratch");
  if (!is_directory(directory)) input.refuse("scratch", "is not a directory", "name one");
  return directory;
}

SweepSettings read_sweep(Section const& input, Problem const& problem) {
  input.allow({"closure", "mode", "streaming", "precision", "gpu_memory", "host_memory", "scratch",
               "batch_angles", "batch_groups", "rank_boundaries"});
  for (char const* key : {"closure", "mode", "streaming", "rank_boundaries"})
    input.set_default(key, "auto");
  input.set_default("precision", "double");
  SweepSettings sweep;
  sweep.closure = input.choice<Closure>("closure", {{"auto", Closure::second_order},
                                                    {"upstream", Closure::upstream},
                                                    {"second_order", Closure::second_order}});
  if (sweep.closure == Closure::upstream && problem.mesh.geometry != Geometry::xyz) {
    input.refuse("closure", "is only for 3D meshes", "remove it");
  }
  sweep.mode = input.choice<Residency>("mode", {{"auto", Residency::automatic},
                                                {"resident", Residency::resident},
                                                {"streamed", Residency::streamed}});
  sweep.streaming =
      input.choice<Streaming>("streaming", {{"auto", Streaming::automatic},
                                            {"per_step", Streaming::per_step},
                                            {"per_iteration", Streaming::per_iteration}});
  sweep.precision = input.choice<Precision>(
      "precision", {{"double", Precision::full}, {"single", Precision::single}});
  sweep.lags_ranks = input.choice<bool>("rank_boundaries",
                                        {{"auto", false}, {"pipelined", false}, {"lagged", true}});
  sweep.machine = exec::is_gpu() ? Machine::gpu() : Machine::cpu(exec::threads());
  sweep.machine.network = parallel::emulated_network().value_or(sweep.machine.network);
  sweep.gpu_memory = read_bytes(input, "gpu_memory");
  sweep.where = input.where("gpu_memory");
  sweep.host_memory = read_bytes(input, "host_memory");
  sweep.host_memory_at = input.where("host_memory");
  sweep.scratch = read_scratch(input);
  auto const batch = [&](char const* key, std::int64_t all) -> std::optional<std::uint32_t> {
    std::optional const count = read_count(input, key, 1, 1'000'000'000);
    if (!count) return std::nullopt;
    return std::min(*count, all);
  };
  sweep.batch_angles = batch("batch_angles", problem.quadrature.size());
  if (is_curvilinear(problem.mesh.geometry)) {
    if (sweep.batch_angles.value_or(problem.quadrature.size()) < problem.quadrature.size()) {
      input.refuse("batch_angles", "parts angles that feed each other in this geometry",
                   "remove it; sweep.batch_groups makes batches smaller");
    }
    sweep.batch_angles = problem.quadrature.size();
  }
  sweep.batch_groups = batch("batch_groups", problem.groups());
  return sweep;
}

std::vector<double> read_snapshots(Section const& input, std::optional<TimeControl> const& time) {
  std::vector<double> times = input.quantities("snapshots", Dimension::time, "ns");
  for (double& snapshot : times) {
    if (!time) input.refuse("snapshots", "is for a problem with a [time] table", "remove it");
    constexpr double rounding = 1 + 1e-12;  // of a change of unit
    if (snapshot < 0 || snapshot > time->end * rounding) {
      input.refuse("snapshots", "has a time outside the run",
                   fmt::format("use times from 0 to {:g} ns", time->end));
    }
    if (snapshot * rounding > time->end) snapshot = time->end;
  }
  std::sort(times.begin(), times.end());
  times.erase(std::unique(times.begin(), times.end()), times.end());
  return times;
}

OutputSettings read_output(Section const& input, std::optional<TimeControl> const& time) {
  input.allow({"spectra", "boundary_spectra", "flux", "heating", "xdmf", "snapshots"});
  OutputSettings output;
  output.spectra = input.flag("spectra", false);
  output.boundary_spectra = input.flag("boundary_spectra", false);
  output.flux = input.flag("flux", false);
  output.heating = input.flag("heating", false);
  output.xdmf = input.flag("xdmf", true);
  if (input.has("snapshots")) output.snapshots = read_snapshots(input, time);
  return output;
}

}  // namespace

std::string as_group_name(std::string name) {
  std::ranges::replace_if(
      name, [](char letter) { return letter == '/' || letter == 0; }, '_');
  return name.empty() || name == "." ? "_" : name;
}

Problem read_problem(Section const& input, parallel::World const& world,
                     MeshMaker const& make_mesh) {
  input.allow({"solver", "mesh", "angles", "groups", "material", "boundary", "time", "convergence",
               "sweep", "output", "probe", "detector", "checkpoint"});
  Problem problem;
  problem.quadrature = read_angles(input.section("angles"), read_geometry(input.section("mesh")));
  if (input.has("groups")) read_groups(input.section("groups"), problem);
  if (input.has("time")) problem.time = read_time(input.section("time"));
  problem.convergence = read_convergence(input.section("convergence"), problem.time);
  problem.sweep = read_sweep(input.section("sweep"), problem);
  problem.output = read_output(input.section("output"), problem.time);
  std::vector<MaterialEntry> const materials = read_materials(input, problem);
  std::vector<BoundaryEntry> const boundaries = read_boundaries(input.section("boundary"), problem);

  // The mesh may be large, so it waits until all that can be checked without it has been.
  std::tie(problem.mesh, problem.share) =
      make_mesh ? make_mesh()
                : read_mesh(input.section("mesh"), world,
                            partition_costs(problem.sweep.machine, problem.quadrature.size(),
                                            problem.groups()),
                            problem.files);
  if (!make_mesh) input.section("mesh").set_default("geometry", name_of(problem.mesh.geometry));
  add_boxed_boundaries(input.section("mesh"), world, problem);
  assign_boundaries(boundaries, input.section("boundary"),
                    !make_mesh && !input.section("mesh").has("file"), world, problem);
  assign_materials(materials, world, problem);
  read_instruments(input, world, problem);
  fit_quadrature(problem, world);
  fold_angles(input.section("angles"), problem);
  add_beam_ordinates(boundaries, input.section("boundary"), world, problem);
  problem.sweep = read_sweep(input.section("sweep"), problem);  // there may be more angles to batch
  return problem;
}

}  // namespace fluence::radiation
