#include "app/failure.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "core/error.hpp"

namespace fluence {

int Failure::report() const {
  if (status != exit_done) std::fputs(fmt::format("fluence: error: {}\n", message).c_str(), stderr);
  return status;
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
    return {exit_failure, "the host is out of memory"};
  } catch (std::exception const& fault) {
    return {exit_failure, fault.what()};
  }
}

int attempt_together(parallel::World const& world, std::function<void()> const& work) {
  Failure failure = attempt(work);
  if (!world.is_root()) failure.message += fmt::format(" (on rank {})", world.rank());
  std::vector<int> const statuses = world.muster(failure.status);
  if (statuses.empty()) parallel::World::abort(failure.report());
  auto const first = std::ranges::find_if(statuses, [](int status) { return status > 0; });
  if (first == statuses.end()) return exit_done;
  if (first - statuses.begin() == world.rank()) failure.report();
  return *first;
}

int attempt_or_abort(parallel::World const& world, std::function<void()> const& work) {
  Failure failure = attempt(work);
  if (failure.status == exit_done || failure.is_shared || world.size() == 1) {
    return world.is_root() ? failure.report() : failure.status;
  }
  failure.message += fmt::format(" (on rank {})", world.rank());
  parallel::World::abort(failure.report());
}

}  // namespace fluence
