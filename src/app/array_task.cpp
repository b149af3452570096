#include "app/array_task.hpp"

#include <fmt/format.h>

#include <limits>

#include "library/input.hpp"
#include "transport/problem.hpp"

namespace fluence {

std::filesystem::path output_of_task(RunRequest const& request) {
  std::filesystem::path output =
      request.output.empty() ? request.input.filename().replace_extension(".h5") : request.output;
  if (!request.task || !output.has_filename()) return output;
  return output.replace_filename(fmt::format("{}-task{}{}", output.stem().string(), *request.task,
                                             output.extension().string()));
}

void set_seed_of_task(Problem& problem, std::uint32_t task) {
  io::Section const input = load_input(problem);
  // Nothing else is random. The choice is made as the run makes it, with the same refusals.
  if (!input.choice<bool>("solver", {{"transport", true}, {"radiation", false}})) return;
  constexpr std::int64_t largest = std::numeric_limits<std::int64_t>::max();
  std::uint64_t const seed = transport::read_seed(input);
  // So wide that arrays with the seeds 1, 2, 3... share none with each other, or with plain runs.
  constexpr std::uint64_t stride = 1'000'000'000;
  std::uint64_t const own = (seed + stride * (std::uint64_t{task} + 1)) & largest;
  problem.set("run.seed", own);
}

}  // namespace fluence
