#include "library/validate.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace fluence {

ValidProblem read_and_measure(Call const& call, Problem const& problem) {
  ValidProblem valid;
  call.together([&] { valid.task = std::make_unique<Task>(problem, call.world()); });
  std::size_t bytes = 0;
  call.together([&] {
    Job const& job = *valid.task->job;
    job.check_start();
    auto const [sizes, needed] = job.describe_sizes();
    valid.sizes =
        fmt::format("{} is valid: {}\n{}", problem.source().name.string(), job.describe(), sizes);
    bytes = needed;
  });
  std::vector<double> const needs = call.world().gather(bytes);
  valid.speaks = std::ranges::max_element(needs) - needs.begin() == call.world().rank();
  return valid;
}

std::string validate(Context const& context, Problem const& problem) {
  Call const call(context);
  ValidProblem const valid = read_and_measure(call, problem);
  return parallel::Ranks(call.world()).first_text(valid.speaks ? valid.sizes : "");
}

}  // namespace fluence
