// How a CoupledSolver follows the nodes.
#include <fmt/format.h>

#include "radiation/coupling/coupled_solver.hpp"
#include "radiation/model/shared_fault.hpp"
#include "radiation/model/size_limits.hpp"

namespace fluence::radiation {

void CoupledSolver::move_nodes(std::span<double const> coordinates) {
  check_sound();
  check_together(world_, [&] {
    check_size(named_on_rank("the nodes", world_), coordinates.size(), local_mesh_.nodes.size());
  });
  std::vector<double> given(coordinates.size());
  exec::copy_bytes(given.data(), coordinates.data(), coordinates.size_bytes());
  if (world_.all(given == local_mesh_.nodes)) return;

  place_nodes(node_exchange_.gather(given));
  local_mesh_.nodes = std::move(given);

  Domain const& domain = model_.domain;
  std::vector<double> compressions(domain.corner_count());
  for (std::size_t c = 0; c < compressions.size(); ++c) compressions[c] = domain.corners[c].volume;
  follow_nodes(true);
  for (std::size_t c = 0; c < compressions.size(); ++c) compressions[c] /= domain.corners[c].volume;
  FluxChange const change{.corner_factors = changes_.span().subspan(0, compressions.size())};
  exec::upload(change.corner_factors, compressions);
  change_flux(change);
  stepper_->forget_trend();
  take_changes();
}

/// Puts them in the problem's mesh, unless it throws.
void CoupledSolver::place_nodes(std::vector<Vec3> nodes) {
  nodes.swap(problem_.mesh.nodes);
  try {
    check_together(world_, [&] {
      std::optional<std::uint32_t> const zone = first_inverted_zone(problem_.mesh, problem_.share);
      if (!zone) return;
      throw InputError({named_on_rank("the nodes", world_)},
                       fmt::format("zone {} would have a corner that is flat or inside out", *zone),
                       "move them less far");
    });
  } catch (...) {
    nodes.swap(problem_.mesh.nodes);
    throw;
  }
}

void CoupledSolver::follow_nodes(bool keeps_state) {
  is_sound_ = false;
  if (stepper_ && remeasure(problem_, world_, model_.domain)) {
    stepper_->follow_nodes();
  } else {
    rebuild(keeps_state);
  }
  if (problem_.beam_ordinates > 0 && !world_.all(!model_.domain.mirrors.interpolates)) {
    throw InputError({"the nodes"}, "a mirror has turned so that a beam has no image in it",
                     "keep the mirrors' directions");
  }
  if (integrator_->estimator) integrator_->estimator->follow_nodes(model_.domain);
  is_sound_ = keeps_state;
}

/// The angular flux is stored in the order of the sweep, so a new schedule needs a new Stepper.
void CoupledSolver::rebuild(bool keeps_state) {
  std::optional<StateCopy> copy;
  try {
    if (keeps_state) check_together(world_, [&] { stepper_->transfer(make_copy(copy).saving()); });
    stepper_.reset();
    model_.domain = Domain(problem_, world_);
    model_.schedule = Schedule(problem_, model_.domain, world_);
    check_together(world_, [&] { check_sizes(problem_, model_.domain, model_.schedule); });
    build_stepper();
  } catch (...) {
    stepper_.reset();  // so that `undo` builds another, on all ranks
    throw;
  }
  if (copy) check_together(world_, [&] { stepper_->transfer(copy->restoring()); });
  ++schedule_rebuilds_;
}

}  // namespace fluence::radiation
