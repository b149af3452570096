#pragma once

#include "radiation/state/archive.hpp"
#include "radiation/state/state.hpp"
#include "radiation/state/state_copy.hpp"
#include "radiation/sweep/device_sweep_plan.hpp"
#include "radiation/sweep/exchange/boundary_flux.hpp"
#include "radiation/sweep/exchange/shared_cuts.hpp"
#include "radiation/sweep/storage/stored_zones.hpp"

namespace fluence::radiation {

/// Sweeps all angles and groups across a rank's domain. All ranks make the same calls.
///
/// The sweep is linear, so what the old flux adds to its result is the same in every iteration of a
/// step. If the plan `carries`, that is found once, by a sweep of the old flux alone. That sweep
/// follows the step before's last, stage by stage, while the flux is still on the device.
class Sweeper {
 public:
  Sweeper(State& state, Problem const& problem, Domain const& domain, Schedule const& schedule,
          BatchPlan const& plan, exec::Profile& profile);

  /// What the constructor allocates on the device whatever the plan, and what the plan adds.
  static std::size_t table_bytes(Schedule const& schedule);
  static std::size_t plan_bytes(Problem const& problem, Domain const& domain,
                                Schedule const& schedule, BatchPlan const& plan);

  Span<Cut const> cuts() const { return schedule_view_.cuts; }
  std::uint64_t sweeps() const { return sweeps_; }
  AngularFlux::Shares const& shares() const { return flux_.shares(); }
  std::uint64_t streamed_passes() const { return earlier_passes_ + flux_.streamed_passes(); }

  /// Until then, the old flux is isotropic and must be part of the source.
  bool has_stored() const { return stored_unit_ > 0; }

  /// Sets the lagged faces' inflow to that of isotropic radiation with each corner's scalar flux.
  void guess_inflow() const;

  /// Whether the step before did not look ahead to this one, as when it is a retry. Then `carry`
  /// must precede its sweeps.
  bool must_carry() const {
    return plan_.carries && has_stored() && state_.view().step != carried_step_;
  }
  void carry();

  /// Sweeps the source in `work`, adds the result to the corners' `change`, and sets the lagged
  /// faces'.
  void sweep();

  /// The state of a next solve of this length, if the plan has a use for it. The caller must then
  /// fill in its opacities, and give it to `sweep_last`.
  std::optional<StateView> look_ahead(double step) const;

  /// A sweep that also replaces the stored flux, by that at the end of the step. `typical` is its
  /// size to within many powers of ten.
  void sweep_last(double typical, FluxExtrapolation const& extrapolation,
                  std::optional<StateView> const& next);

  /// Before the first step: stores the isotropic flux that has each corner's scalar flux. `typical`
  /// is as for `sweep_last`.
  void store_isotropic(double typical);

  /// Between steps: multiplies the stored flux by a factor from 0 to 1, with no pass over it.
  void scale_stored(double factor);

  /// The power that left through each wall in the last sweep of a step. See BoundaryFlux::leakage.
  std::vector<double> leakage() const { return boundaries_.leakage(state_.view()); }

  /// Between steps: each zone's mean of the first moment of the angular flux, summed over groups,
  /// as x, y and z. It uses up the state's `change`. A steady solve needs its source in `work`.
  std::vector<double> radiative_flux(Quadrature const& quadrature, std::uint32_t dimensions);

  /// The stored flux and the counters, between sweeps. Both use up the state's `change`.
  void save(ArchiveWriter const& archive);
  void restore(ArchiveReader const& archive);

  // For a host code, between steps. See the Stepper's calls of like names.

  /// After the same change to the scalar flux. `typical` is as for `sweep_last`.
  void change_stored(FluxChange const& change, double typical);
  void sum_moments(Span<FluxMoments> moments);
  void follow_nodes(Problem const& problem, Domain const& domain);
  void transfer(StateCopy& copy);

  /// After any change to what the step before has looked ahead to.
  void forget_carried() { carried_step_ = 0; }

 private:
  BatchSweep driven_sweep(bool reads) const;
  BatchSweep carrying_sweep(StateView const& state);
  void pass(std::initializer_list<BatchSweep> sweeps);
  void turn_outflow_to_inflow();
  bool is_single() const { return plan_.value_bytes == sizeof(float); }
  void choose_unit(double typical);
  AngleCopy stored_flux();
  StoredZones const& stored_zones();
  void copy_angle(std::uint32_t angle, AngleArray const& array, AngularFlux::Access access);

  State& state_;
  BatchPlan plan_;
  Closure closure_;
  std::uint32_t slots_;
  exec::Uploader memory_;
  ScheduleView schedule_view_;
  BoundaryFlux boundaries_;
  SharedCuts shared_cuts_;
  std::size_t front_size_;

  /// The front, one for looking ahead and the flux's buffers; or a wide front.
  exec::Array<double> pool_;
  exec::Array<double> carried_;  ///< what the old flux adds to `change`
  exec::Array<Opacity> next_opacity_;
  DeviceSweepPlan sweep_plan_;
  std::optional<DeviceSweepPlan> wide_plan_;
  AngularFlux flux_;
  std::optional<StoredZones> stored_zones_;  ///< once a host code has needed it
  double typical_ = 0;                       ///< of the stored flux
  double stored_unit_ = 0;                   ///< the flux that a stored 1 stands for
  double carried_step_ = 0;                  ///< the length of step that `carried_` is for
  std::uint64_t sweeps_ = 0;
  std::uint64_t earlier_passes_ = 0;  ///< that were streamed before a restart
};

}  // namespace fluence::radiation
