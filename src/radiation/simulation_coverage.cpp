#include <fmt/format.h>

#include "core/log.hpp"
#include "radiation/simulation.hpp"

namespace fluence::radiation {

void Simulation::add_coverage(double step) {
  if (!integrator_ || coverage_.is_complete()) return;
  std::vector<ZoneMeans> const& zones = stepper_.zones();
  for (std::uint32_t z = 0; z < zones.size(); ++z) {
    coverage_.add_zone(z, zones[z].temperature, zones[z].opacity_temperature,
                       zones[z].radiation_energy);
  }
  coverage_.end_step(controller().now(), step);
}

/// The whole run is judged in its last step, when a checkpoint can still keep it. What that step
/// itself adds must be plain, as it may be too late for one.
std::optional<InputError> Simulation::find_gap() {
  if (!integrator_ || has_warned_of_gap_) return {};
  double const end = model_.problem.time->end;
  bool const has_ended = controller().has_ended();
  bool const is_ending =
      has_ended || (controller().next() >= end && controller().now() >= 0.8 * end);
  std::optional<Shortfall> const found = coverage_.shortfall(is_ending, has_ended ? 2 : 1);
  if (!found) return {};
  InputError gap = coverage_.fault(*found);
  if (stops_at_gaps_) {
    shortfall_ = found;
    return gap;
  }
  has_warned_of_gap_ = true;
  if (world_.is_root()) {
    log_warning(fmt::format("the run goes on as it began, but {}", gap.what()));
  }
  return {};
}

}  // namespace fluence::radiation
