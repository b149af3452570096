#include <fmt/format.h>

#include <algorithm>

#include "app/inspect.hpp"
#include "app/report.hpp"
#include "library/validate.hpp"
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

void check_problem(Call const& call, RunRequest const& request, CheckOptions const& options) {
  if (!options.ranks.empty() && (call.world().size() > 1 || std::ranges::min(options.ranks) < 1)) {
    throw BadInput(
        "--ranks: this takes counts from 1, and works on one rank; leave out mpirun, and write "
        "them as in --ranks 4,16,64");
  }
  ValidProblem const valid = read_and_measure(call, read_request(call, request));
  call.together([&] {
    if (!valid.speaks) return;
    Job const& job = *valid.task->job;
    fmt::print("{}", valid.sizes);
    if (options.graph) fmt::print("{}", job.describe_step());
    if (!options.ranks.empty()) fmt::print("{}", job.describe_sharing(options));
    if (auto const* const detector = job.detector()) check_overlaps(*detector, options);
    flush_output();
  });
}

}  // namespace

int check(RunRequest const& request, CheckOptions const& options) {
  return run_on_all_ranks(printing(), [&](Context const& context) {
    Call const call(context);
    if (is_gdml(request.input)) {
      call.together([&] {
        if (call.world().is_root()) check_detector(request, options);
      });
    } else {
      check_problem(call, request, options);
    }
    return exit_done;
  });
}

}  // namespace fluence
