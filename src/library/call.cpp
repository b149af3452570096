#include "library/call.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "exec/host_thread.hpp"
#include "library/context_state.hpp"
#include "library/failure.hpp"
#include "parallel/ranks.hpp"

namespace fluence {
namespace {

Failure attempt_on_rank(parallel::World const& world, std::function<void()> const& work) {
  Failure failure = attempt(work);
  if (!world.is_root() && !failure.is_shared) {
    failure.message += fmt::format(" (on rank {})", world.rank());
  }
  failure.is_shared = failure.is_shared || world.size() == 1;
  return failure;
}

}  // namespace

std::unique_lock<std::recursive_mutex> lock_library() {
  static std::recursive_mutex mutex;
  return std::unique_lock(mutex);
}

std::shared_ptr<exec::Device> shared_device(int local_rank) {
  static std::weak_ptr<exec::Device> held;
  std::shared_ptr<exec::Device> device = held.lock();
  if (!device) held = device = std::make_shared<exec::Device>(local_rank);
  exec::adopt_device();
  return device;
}

Call::Call(Context const& context)
    : state_(context.state_), ranks_(state_->communicator), log_(state_->log) {
  if (state_->device) exec::adopt_device();  // this may be another thread
}

parallel::World const& Call::world() const { return *state_->world; }

void Call::take_device() const {
  if (state_->device) return;
  state_->device = shared_device(world().local_rank());
  reclaim_signals();
}

void Call::together(std::function<void()> const& work) const {
  Failure const failure = attempt_on_rank(world(), work);
  std::vector<int> const statuses = world().gather_statuses(failure.status);
  if (statuses.empty()) Failure{failure.status, failure.message, false}.raise();
  auto const first = std::ranges::find_if(statuses, [](int status) { return status > 0; });
  if (first == statuses.end()) return;
  bool const is_first = first - statuses.begin() == world().rank();
  Failure{*first, parallel::Ranks(world()).first_text(is_first ? failure.message : ""), true}
      .raise();
}

void Call::guarded(std::function<void()> const& work) const {
  std::exception_ptr interruption;
  Failure const failure = attempt_on_rank(world(), [&] {
    try {
      work();
    } catch (Interrupted const&) {
      interruption = std::current_exception();
    }
  });
  if (interruption) std::rethrow_exception(interruption);
  failure.raise();
}

bool Call::should_stop() const {
  return state_->options.should_stop && state_->options.should_stop();
}

void Call::on_signals_taken(std::function<void()> reclaim) const {
  state_->reclaim_signals = std::move(reclaim);
}

void Call::reclaim_signals() const {
  if (state_->reclaim_signals) state_->reclaim_signals();
}

io::Due StopRequests::due_here() const {
  is_asked_ = is_asked_ || call_.should_stop();
  return is_asked_ ? io::Due::to_stop : io::Due::no;
}

io::Due StopRequests::due() {
  is_asked_ = !call_.world().all(due_here() == io::Due::no);
  return is_asked_ ? io::Due::to_stop : io::Due::no;
}

void StopRequests::write(std::function<void(io::CheckpointWriter&)> const& /*contents*/) {
  if (due() == io::Due::to_stop) throw Interrupted();
}

}  // namespace fluence
