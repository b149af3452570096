#include <fmt/format.h>

#include <algorithm>
#include <optional>
#include <tuple>

#include "app/failure.hpp"
#include "app/inspect.hpp"
#include "app/job.hpp"
#include "transport/geometry/geometry.hpp"
#include "transport/tally/logical_volumes.hpp"

namespace fluence {
namespace {

bool is_gdml(std::filesystem::path const& path) {
  std::filesystem::path const file = path.extension() == ".gz" ? path.stem() : path;
  return file.extension() == ".gdml" || file.extension() == ".GDML" || file.extension() == ".xml";
}

void check_detector(RunRequest const& request, CheckOptions const& options) {
  if (!request.overrides.empty() || options.graph) {
    throw InputError({request.input.string()}, "a GDML file has no keys to set, and no actions",
                     "leave out --set and --graph, or check a TOML input");
  }
  transport::Detector const detector = load_detector(request.input);
  fmt::print("{} is valid\nVolumes    {} logical, {:.0f} placed\n", request.input.string(),
             transport::LogicalVolumes(detector).entries.size(),
             transport::Geometry(detector).placed_volumes());
  check_overlaps(detector, options);
  flush_output();
}

int check_on(parallel::World const& world, RunRequest const& request, CheckOptions const& options) {
  if (is_gdml(request.input)) {
    return attempt_together(world, [&] {
      if (world.is_root()) check_detector(request, options);
    });
  }

  std::optional<Task> task;
  std::string sizes;
  std::size_t bytes = 0;
  auto const read = [&] {
    if (!options.ranks.empty() && (world.size() > 1 || std::ranges::min(options.ranks) < 1)) {
      throw InputError({"--ranks"}, "this takes counts from 1, and works on one rank",
                       "leave out mpirun, and write them as in --ranks 4,16,64");
    }
    task.emplace(request, world);
  };
  if (int const status = attempt_together(world, read)) {
    return status;
  }
  auto const measure = [&] {
    task->job->check_start();
    std::tie(sizes, bytes) = task->job->describe_sizes();
  };
  if (int const status = attempt_together(world, measure)) return status;

  // The rank that needs most speaks for all.
  std::vector<double> const needs = world.gather(bytes);
  bool const speaks = std::max_element(needs.begin(), needs.end()) - needs.begin() == world.rank();
  return attempt_together(world, [&] {
    if (!speaks) return;
    fmt::print("{} is valid: {}\n{}", request.input.string(), task->job->describe(), sizes);
    if (options.graph) fmt::print("{}", task->job->describe_step());
    if (!options.ranks.empty()) {
      fmt::print("{}", task->job->describe_sharing(options));
    }
    if (auto const* const detector = task->job->detector()) check_overlaps(*detector, options);
    flush_output();
  });
}

}  // namespace

int check(RunRequest const& request, CheckOptions const& options) {
  return with_world(
      [&](parallel::World const& world) { return check_on(world, request, options); });
}

}  // namespace fluence
