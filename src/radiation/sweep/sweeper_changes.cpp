// What a host code may do to a Sweeper between steps.
#include "radiation/sweep/sweeper.hpp"

namespace fluence::radiation {

StoredZones const& Sweeper::stored_zones() {
  if (!stored_zones_) stored_zones_.emplace(sweep_plan_.sweep_plan());
  return *stored_zones_;
}

void Sweeper::change_stored(FluxChange const& change, double typical) {
  if (!has_stored()) return store_isotropic(typical);
  double const unit = stored_unit_;
  choose_unit(typical);
  stored_zones().change(stored_flux(), change, unit, stored_unit_);
}

void Sweeper::sum_moments(Span<FluxMoments> moments) {
  stored_zones().sum_moments(stored_flux(), stored_unit_, moments);
}

void Sweeper::follow_nodes(Problem const& problem, Domain const& domain) {
  boundaries_ = BoundaryFlux(problem, domain);
}

void Sweeper::transfer(StateCopy& copy) {
  copy.transfer(&typical_);
  copy.transfer(&stored_unit_);
  StateView const& state = state_.view();
  AngleArray const array{state.change.data, is_single()};
  for (std::uint32_t angle = 0; angle < state.ordinates.size && has_stored(); ++angle) {
    if (copy.is_saving()) copy_angle(angle, array, {.reads = true});
    copy.transfer(static_cast<std::byte*>(array.values), plan_.value_bytes * state.first_lagged());
    if (!copy.is_saving()) copy_angle(angle, array, {.stores = true});
  }
}

}  // namespace fluence::radiation
