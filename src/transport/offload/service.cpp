#include "transport/offload/service.hpp"

#include <thread>

#include "exec/host_thread.hpp"
#include "transport/offload/worker.hpp"

namespace fluence::transport::offload {

struct Service::Impl {
  Problem problem;
  Settings settings;
  Model model{problem};
  WorkQueue queue{settings.events, settings.tuning.lanes};
  std::vector<LogReader> readers = std::vector<LogReader>(settings.logs ? settings.events : 0);
  OffloadStepper stepper{model, settings, queue.subevent_count()};
  std::thread thread{[this] { OffloadWorker(queue, stepper, settings.tuning.carriers).run(); }};

  Impl(Problem own_problem, Settings own_settings)
      : problem(std::move(own_problem)), settings(std::move(own_settings)) {}
};

Service::Service(Problem problem, Settings const& settings) {
  Settings all = completed(settings, problem.detector.volumes.size());
  problem.tallies = {};
  problem.scoring = {};
  problem.is_given_muons = settings.muons;
  exec::adopt_device();
  impl_ = std::make_unique<Impl>(std::move(problem), std::move(all));
}

Service::~Service() {
  impl_->queue.stop();
  impl_->thread.join();
}

std::vector<Level> Service::levels(Path path) const {
  return levels_of(impl_->model.geometry().view(), path);
}

Statistics Service::statistics() const { return impl_->queue.statistics(); }

bool Service::takes_muons() const { return impl_->model.physics_choice().most.muons; }
WorkQueue& Service::queue() const { return impl_->queue; }

Settings const& Service::settings() const { return impl_->settings; }

LogReader& Service::reader(std::uint32_t event) const { return impl_->readers[event]; }

}  // namespace fluence::transport::offload
