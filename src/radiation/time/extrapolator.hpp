#pragma once

#include "radiation/state/archive.hpp"
#include "radiation/state/state.hpp"
#include "radiation/state/state_copy.hpp"

namespace fluence::radiation {

/// Turns backward Euler solves into steps of second order: BDF2, on the middles of the steps.
///
/// A step of length h solves for its *stage* y, the state at its middle, and ends on the line
/// through that and the stage before, y':
///
///     end - start = h f(y),    end = y + r (y - y'),    r = h / (h + h').
///
/// That is a backward Euler solve of length h / (1 + r), from (start + r y') / (1 + r). It damps
/// stiff modes wholly, and the flows over the step are just h times those of the stage.
///
/// Only one angular flux is stored, so its anisotropic part has y' = start. That part then errs a
/// third as much as by backward Euler. All ranks make the calls together.
class Extrapolator {
 public:
  /// One that is not `is_used` allocates nothing, and leaves every step a backward Euler step.
  Extrapolator(State const& state, bool is_used);

  /// What the constructor allocates on the device, if it is used.
  static std::size_t bytes(Domain const& domain, std::size_t flux_size);

  /// The length of the solve for a step that follows this one.
  double next_solve(double step) const { return step / (1 + ratio_for(step, step_)); }

  /// Begins a step, and returns the length of its solve.
  double set_step(double step);
  double step() const { return step_; }

  FluxExtrapolation flux() const { return {ratio_, stage_flux_.span(), lead_.span()}; }

  /// Sets the scalar flux and the lagged faces' inflow to what the trend makes of them at the
  /// stage.
  void guess_flux() const;

  /// After `keep_matter`: sets the energy from which the solve starts.
  void start_matter() const;

  /// After the last `update_emission`: moves the temperatures on to the end of the step. Returns
  /// the energy density that each corner lacks there, or nothing if the stage is the end.
  Span<double> end_matter() const;

  /// Once the stage's flux is final: moves it on likewise, and takes the step.
  void end_flux();

  /// Between steps, with Sweeper::scale_stored.
  void scale_flux(double factor) const;

  /// After a jump in the state, which leaves no trend to follow.
  void forget_trend() { step_before_ = 0; }

  /// `restore` must follow that of the state's flux.
  void save(ArchiveWriter const& archive) const;
  void restore(ArchiveReader const& archive);

  /// Likewise, for a copy in memory.
  void transfer(StateCopy& copy);

 private:
  double ratio_for(double step, double before) const;

  State const& state_;
  bool is_used_;
  exec::Array<double> stage_flux_;  ///< of the last step that was taken, like the next two
  exec::Array<double> lead_;
  exec::Array<double> stage_temperature_;
  exec::Array<double> new_stage_temperature_;  ///< of the step that may yet be rejected
  exec::Array<double> deficits_;
  double step_ = 0;
  double step_before_ = 0;
  double ratio_ = 0;
};

}  // namespace fluence::radiation
