#include "app/failure.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <system_error>

#include "core/error.hpp"
#include "io/shared_file.hpp"

namespace fluence {
namespace {

std::string lost_output(int fault) {
  return fmt::format("cannot write to standard output: {}", std::strerror(fault));
}

Failure attempt_on_rank(parallel::World const& world, std::function<void()> const& work) {
  Failure failure = attempt(work);
  if (!world.is_root()) failure.message += fmt::format(" (on rank {})", world.rank());
  return failure;
}

[[noreturn]] void end_job(parallel::World const& world, Failure const& failure) {
  world.abort(failure.status, [&] { failure.report(); });
}

}  // namespace

int Failure::report() const {
  if (status != exit_done) std::fputs(fmt::format("fluence: error: {}\n", message).c_str(), stderr);
  return status;
}

void warn(std::string_view message) {
  std::fputs(fmt::format("fluence: warning: {}\n", message).c_str(), stderr);
}

void flush_output() {
  errno = EIO;
  if (std::fflush(stdout) != 0 || std::ferror(stdout) != 0) {
    throw std::runtime_error(lost_output(errno));
  }
}

Failure attempt(std::function<void()> const& work) {
  try {
    work();
    return {};
  } catch (InputError const& fault) {
    return {exit_bad_input, fault.what()};
  } catch (parallel::SharedFailure const& fault) {
    return {exit_failure, fault.what(), true};
  } catch (std::bad_alloc const&) {
    return {exit_failure,
            "the host is out of memory; ask for more, or put fewer ranks on a node (`fluence "
            "check` gives what each needs)"};
  } catch (std::system_error const& fault) {
    bool const is_from_print = std::string_view(fault.what()).starts_with("cannot write to file");
    return {exit_failure, is_from_print ? lost_output(fault.code().value()) : fault.what()};
  } catch (std::exception const& fault) {
    return {exit_failure, fault.what()};
  }
}

int with_world(std::function<int(parallel::World const&)> const& command) {
  int status = exit_done;
  Failure const failure = attempt([&] {
    io::start_before_mpi();
    status = command(parallel::World());
  });
  return failure.status != exit_done ? failure.report() : status;
}

int attempt_together(parallel::World const& world, std::function<void()> const& work) {
  Failure const failure = attempt_on_rank(world, work);
  std::vector<int> const statuses = world.gather_statuses(failure.status);
  if (statuses.empty()) end_job(world, failure);
  auto const first = std::ranges::find_if(statuses, [](int status) { return status > 0; });
  if (first == statuses.end()) return exit_done;
  if (first - statuses.begin() == world.rank()) failure.report();
  return *first;
}

int attempt_or_abort(parallel::World const& world, std::function<void()> const& work) {
  Failure const failure = attempt_on_rank(world, work);
  if (failure.status != exit_done && !failure.is_shared && world.size() > 1) {
    end_job(world, failure);
  }
  return world.is_root() ? failure.report() : failure.status;
}

}  // namespace fluence
