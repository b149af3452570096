#include "transport/offload/service.hpp"

#include <thread>

#include "exec/host_thread.hpp"
#include "transport/offload/courier.hpp"

namespace fluence::transport::offload {

struct Service::Parts {
  Problem problem;
  Settings settings;
  Model model{problem};
  /// With steps, the device works on one parcel while the event's thread reads the one before.
  Exchange exchange{settings.events, settings.step_volumes.empty() ? 1U : 2U};
  Pool pool{model, settings, exchange.parcel_count()};
  std::thread thread{[this] { Courier(exchange, pool, settings.tuning.carriers).run(); }};

  Parts(Problem own_problem, Settings own_settings)
      : problem(std::move(own_problem)), settings(std::move(own_settings)) {}
};

Service::Service(Problem problem, Settings const& settings) {
  Settings all = completed(settings, problem.detector.volumes.size());
  problem.tallies = {};
  exec::adopt_device();
  parts_ = std::make_unique<Parts>(std::move(problem), std::move(all));
}

Service::~Service() {
  parts_->exchange.stop();
  parts_->thread.join();
}

std::vector<Level> Service::levels(Path path) const {
  Hierarchy const hierarchy = parts_->model.geometry().view();
  std::vector<Level> found;
  std::uint32_t mother = hierarchy.world();
  hierarchy.descend(path, [&](std::uint32_t placement, std::uint32_t copy) {
    found.push_back({mother, placement - hierarchy.volumes[mother].first_placement, copy});
    mother = hierarchy.placements[placement].volume;
  });
  return found;
}

Statistics Service::statistics() const { return parts_->exchange.statistics(); }

Exchange& Service::exchange() const { return parts_->exchange; }

double Service::parcel_energy() const {
  return parts_->settings.step_volumes.empty() ? infinity : parts_->settings.parcel_energy;
}

}  // namespace fluence::transport::offload
