#include "app/report.hpp"

#include <fmt/format.h>

#include <cerrno>

#include "library/failure.hpp"

namespace fluence {
namespace {

int report(Failure const& failure) {
  if (failure.status == exit_done) return exit_done;
  std::fputs(fmt::format("fluence: error: {}\n", failure.message).c_str(), stderr);
  return failure.status;
}

}  // namespace

int run_alone(std::function<void()> const& command) {
  ContextOptions const options = printing();
  Log const log{options.on_note, options.on_warning, {}};
  LogScope const scope(log);
  return report(attempt(command));
}

int run_on_all_ranks(ContextOptions options, std::function<int(Context const&)> const& command) {
  std::optional<Context> context;
  if (int const status = report(attempt([&] { context.emplace(std::move(options)); }))) {
    return status;
  }
  int status = exit_done;
  Failure const failure = attempt([&] { status = command(*context); });
  if (failure.status == exit_done) return status;
  if (!failure.is_shared && context->size() > 1) {
    Call(*context).world().abort(failure.status, [&] { report(failure); });
  }
  return context->rank() == 0 ? report(failure) : failure.status;
}

Problem read_request(Call const& call, RunRequest const& request) {
  std::optional<Problem> problem;
  call.together([&] { problem = Problem::read(request.input); });
  for (std::string const& assignment : request.overrides) problem->apply(assignment);
  return *problem;
}

void flush_output() {
  errno = EIO;
  if (std::fflush(stdout) != 0 || std::ferror(stdout) != 0) {
    throw std::runtime_error(lost_output(errno));
  }
}

}  // namespace fluence
