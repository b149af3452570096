#include "transport/offload/service.hpp"

#include <thread>

#include "exec/host_thread.hpp"
#include "transport/offload/worker.hpp"

namespace fluence::transport::offload {

struct Service::Impl {
  Problem problem;
  Settings settings;
  Model model{problem};
  /// If steps come back, each event has two sub-events in flight: the device works on one while the
  /// event's thread reads the steps of the other.
  WorkQueue queue{settings.events, settings.step_volumes.empty() ? 1U : 2U};
  OffloadStepper stepper{model, settings, queue.subevent_count()};
  std::thread thread{[this] { OffloadWorker(queue, stepper, settings.tuning.carriers).run(); }};

  Impl(Problem own_problem, Settings own_settings)
      : problem(std::move(own_problem)), settings(std::move(own_settings)) {}
};

Service::Service(Problem problem, Settings const& settings) {
  Settings all = completed(settings, problem.detector.volumes.size());
  problem.tallies = {};
  problem.scoring = {};
  exec::adopt_device();
  impl_ = std::make_unique<Impl>(std::move(problem), std::move(all));
}

Service::~Service() {
  impl_->queue.stop();
  impl_->thread.join();
}

std::vector<Level> Service::levels(Path path) const {
  Hierarchy const hierarchy = impl_->model.geometry().view();
  std::vector<Level> found;
  std::uint32_t mother = hierarchy.world();
  hierarchy.descend(path, [&](std::uint32_t placement, std::uint32_t copy) {
    found.push_back({mother, placement - hierarchy.volumes[mother].first_placement, copy});
    mother = hierarchy.placements[placement].volume;
  });
  return found;
}

Statistics Service::statistics() const { return impl_->queue.statistics(); }

WorkQueue& Service::queue() const { return impl_->queue; }

double Service::subevent_energy() const {
  return impl_->settings.step_volumes.empty() ? infinity : impl_->settings.subevent_energy;
}

}  // namespace fluence::transport::offload
