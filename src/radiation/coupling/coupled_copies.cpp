// How a CoupledSolver keeps a copy of its state, and goes back to it.
#include "exec/device.hpp"
#include "radiation/coupling/coupled_solver.hpp"
#include "radiation/model/shared_fault.hpp"

namespace fluence::radiation {

/// It goes as near to the device as there is room for two, since a move may need one besides that
/// which `save` keeps.
StateCopy& CoupledSolver::make_copy(std::optional<StateCopy>& copy) const {
  // Besides the angular flux: at most three arrays by corner and group, three by corner, and each
  // zone's means, energy, momentum and force.
  std::size_t const bytes =
      plan_.flux_bytes + sizeof(double) * (3 * start_state_.size() + 11 * zone_count());
  SweepSettings const& settings = problem_.sweep;
  std::size_t const device = min(limits_.device, settings.gpu_memory.value_or(limits_.device));
  bool const fits_device = exec::is_gpu() && !plan_.batches.streamed &&
                           plan_.device_bytes + 2 * bytes + exec::driver_memory().device <= device;
  bool const fits_host =
      plan_.host_bytes + 2 * bytes <=
      min(model_.host_bytes + limits_.host, settings.host_memory.value_or(SIZE_MAX));
  using Place = StateCopy::Place;
  return copy.emplace(fits_device ? Place::device
                      : fits_host ? Place::host
                                  : Place::file,
                      problem_.quadrature.size() + Stepper::copied_arrays + 3, bytes,
                      settings.scratch);
}

void CoupledSolver::transfer(StateCopy& copy) {
  stepper_->transfer(copy);
  for (exec::Array<double> const* const array : {&energy_given_, &momentum_given_, &forces_}) {
    copy.transfer(array->data(), array->size());
  }
}

void CoupledSolver::save() {
  check_sound();
  saved_.reset();
  check_together(world_, [&] { transfer((copy_ ? *copy_ : make_copy(copy_)).saving()); });
  saved_.emplace(Saved{*integrator_, *coverage_, matter_.matter(), given_, local_mesh_.nodes,
                       problem_.mesh.nodes, euler_step_});
}

void CoupledSolver::undo() {
  if (!saved_) {
    throw InputError({"undo"}, "there is no state to go back to", "call save before the step");
  }
  is_sound_ = false;
  matter_.set(saved_->matter);
  given_ = saved_->given;
  if (!world_.all(stepper_ && local_mesh_.nodes == saved_->coordinates)) {
    local_mesh_.nodes = saved_->coordinates;
    problem_.mesh.nodes = saved_->nodes;
    follow_nodes(false);
  }
  give_arrays();
  stepper_->follow_matter();
  check_together(world_, [&] { transfer(copy_->restoring()); });
  stepper_->survey();
  integrator_.emplace(saved_->integrator);
  coverage_.emplace(saved_->coverage);
  euler_step_ = saved_->euler_step;
  has_moments_ = false;
  is_sound_ = true;
}

}  // namespace fluence::radiation
