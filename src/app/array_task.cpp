#include "app/array_task.hpp"

#include <fmt/format.h>

#include <limits>

#include "app/output_files.hpp"
#include "io/input.hpp"
#include "transport/problem.hpp"

namespace fluence {

std::filesystem::path output_of_task(RunRequest const& request) {
  std::filesystem::path output =
      request.output.empty() ? default_output(request.input) : request.output;
  if (!request.task || !output.has_filename()) return output;
  return output.replace_filename(fmt::format("{}-task{}{}", output.stem().string(), *request.task,
                                             output.extension().string()));
}

void set_seed_of_task(RunRequest& request) {
  if (!request.task) return;
  io::Section const input = io::Section::load(request.input, request.overrides);
  // Nothing else is random. The choice is made as the run makes it, with the same refusals.
  if (!input.choice<bool>("solver", {{"transport", true}, {"radiation", false}})) return;
  constexpr std::int64_t largest = std::numeric_limits<std::int64_t>::max();
  std::uint64_t const seed =
      input.section("run").integer("seed", 0, largest, transport::Problem().seed);
  // So wide that arrays with the seeds 1, 2, 3... share none with each other, or with plain runs.
  constexpr std::uint64_t stride = 1'000'000'000;
  std::uint64_t const own = (seed + stride * (std::uint64_t{*request.task} + 1)) & largest;
  request.overrides.push_back(fmt::format("run.seed={}", own));
}

}  // namespace fluence
