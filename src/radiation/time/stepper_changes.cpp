// What a host code may do to a Stepper between steps.
#include <utility>

#include "radiation/model/shared_fault.hpp"
#include "radiation/state/vectors.hpp"
#include "radiation/time/stepper.hpp"

namespace fluence::radiation {

std::vector<ZoneMeans> Stepper::survey() {
  sweeper_.forget_carried();
  totals_ = monitor_.survey();
  return std::exchange(zones_, monitor_.zone_means());
}

void Stepper::give(GivenProperties const& given) {
  state_.set_zone_source(given.source);
  conditions_.opacities().give(given);
  sweeper_.forget_carried();
}

void Stepper::follow_matter() {
  state_.upload_heat(model_.problem, model_.domain);
  conditions_.opacities().upload_states();
  if (compton_) compton_.emplace(state_, model_.problem, model_.domain);
}

void Stepper::follow_nodes() {
  state_.upload_domain(model_.domain);
  sweeper_.follow_nodes(model_.problem, model_.domain);
  conditions_.measure_mesh();
  if (accelerator_) accelerator_->follow_nodes(model_.domain);
  if (compton_) compton_.emplace(state_, model_.problem, model_.domain);
}

void Stepper::change_flux(FluxChange const& change) {
  change_scalar_flux(state_.view(), change);
  monitor_.survey();
  check_together(state_.world(), [&] {
    sweeper_.change_stored(change, light_speed * monitor_.peaks().radiation_energy);
  });
}

void Stepper::transfer(StateCopy& copy) {
  StateView const& state = state_.view();
  zones_.resize(state.domain.zone_count);
  copy.transfer(zones_.data(), zones_.size());
  copy.transfer(state.temperature.data, state.temperature.size);
  copy.transfer(state.flux.data, state.first_lagged());
  sweeper_.transfer(copy);
  if (!copy.is_saving()) abandon_attempt();
  extrapolator_.transfer(copy);
}

void Stepper::abandon_attempt() {
  attempt_ = {};
  iteration_error_.end_step();
  mixer_.restart();
  sweeper_.guess_inflow();
}

}  // namespace fluence::radiation
