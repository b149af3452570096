#pragma once

#include <optional>

#include "radiation/acceleration/accelerator.hpp"
#include "radiation/acceleration/anderson.hpp"
#include "radiation/acceleration/iteration_error.hpp"
#include "radiation/model/conditions.hpp"
#include "radiation/output/results.hpp"
#include "radiation/sweep/sweeper.hpp"
#include "radiation/temperature/compton.hpp"
#include "radiation/temperature/limiter.hpp"
#include "radiation/time/extrapolator.hpp"

namespace fluence::radiation {

/// The remedy for a solution that overflows.
inline constexpr char const* check_magnitudes =
    "check the sizes and units of the mesh, the times, the sources and the materials";

/// Advances the radiation and the matter by one step at a time. The constructor only
/// allocates; all ranks make the other calls together.
class Stepper {
 public:
  Stepper(parallel::World const& world, Model const& model, BatchPlan const& batches, int history,
          exec::Profile& profile);

  /// Sets the state that the input describes.
  void start();

  /// Sets that of a checkpoint instead. The next call of `converge` goes on with the attempt that
  /// `save` interrupted.
  void restore(ArchiveReader const& archive);

  struct Attempt {
    bool converged = false;
    double change = 0;     ///< relative, in the last iteration; at the end, the error left
    double imbalance = 0;  ///< relative, in the last iteration
    int sweeps = 0;

    bool is_finite() const { return std::isfinite(change + imbalance); }
  };

  /// Has the next step take its opacities from these zones, and not from those of its start. It
  /// must also precede the `finish` of the step before, which may look ahead to them.
  void expect(std::vector<ZoneMeans> zones) { expected_ = std::move(zones); }

  /// Iterates a step; equal times mean a steady solve. One that does not converge changes nothing.
  /// `pause` is called before each sweep.
  Attempt converge(double start, double end, std::function<void()> const& pause);

  /// In such a pause: saves the state at the step's start, and how far the iteration has got.
  void save(ArchiveWriter const& archive);

  /// The zones as a step that has converged will leave them, to within the tolerance.
  std::vector<ZoneMeans> preview();

  /// How far the opacities of such a step were from those of its stage, if the error is controlled.
  Opacities::Mismatch const& opacity_mismatch() const { return opacity_mismatch_; }

  /// Goes back to the start of a step that has converged.
  void reject();

  /// Ends a step that has converged. `next_step` is the length of the one after it, or 0. Throws
  /// if its result is not finite, or is beyond a heat capacity's range.
  StepRecord finish(double next_step);

  /// Of that step, by wall. See BoundaryFlux::leakage.
  std::vector<double> const& leakage() const { return leakage_; }

  // Between steps: the opacities at the zones' present temperatures, and Sweeper::radiative_flux.
  std::vector<Opacity> present_opacities();
  std::vector<double> radiative_flux();

  // For a host code, between steps. A `survey` must follow its changes, and precede the next step.

  /// Finds the zones' means and the totals afresh, and returns the means that it had.
  std::vector<ZoneMeans> survey();

  /// Has the next step start afresh, after a jump in the temperatures or the radiation.
  void forget_trend() { extrapolator_.forget_trend(); }

  /// The arrays must last until they are replaced.
  void give(GivenProperties const& given);

  /// Take up the problem's new densities and heat capacities, or the domain's new shape. That must
  /// have the same borders, and suit the same schedule.
  void follow_matter();
  void follow_nodes();

  void change_flux(FluxChange const& change);

  /// Until it has, the radiation is isotropic.
  bool has_stored_flux() const { return sweeper_.has_stored(); }

  /// Of that flux, for each zone of this rank. The opacities are those of the last step.
  void sum_moments(Span<FluxMoments> moments) { sweeper_.sum_moments(moments); }

  /// Saves or restores the matter and the radiation, in an order that no schedule or plan changes.
  /// It takes at most `copied_arrays` besides one for each angle.
  void transfer(StateCopy& copy);
  static constexpr std::size_t copied_arrays = 9;

  /// After `converge` has thrown, and the temperatures and the scalar flux have been put back.
  void abandon_attempt();

  Span<ZoneMeans> device_zones() const { return monitor_.means(); }
  Span<double> device_spectra() const { return monitor_.spectra(); }
  StateView const& state() const { return state_.view(); }
  std::uint64_t sweeps() const { return sweeper_.sweeps(); }
  int sweeps_of_attempt() const { return attempt_.sweeps; }
  AngularFlux::Shares const& flux_shares() const { return sweeper_.shares(); }
  std::uint64_t streamed_passes() const { return sweeper_.streamed_passes(); }
  Conditions const& conditions() const { return conditions_; }
  Conditions::Power const& power() const { return power_; }
  Totals const& totals() const { return totals_; }
  std::vector<ZoneMeans> const& zones() const { return zones_; }
  std::vector<double> spectra() const { return exec::download(monitor_.spectra()); }
  std::uint64_t diffusion_iterations() const {
    return earlier_iterations_ + (accelerator_ ? accelerator_->iterations() : 0);
  }

 private:
  void begin(double start, double end);
  void set_opacities(StateView const& state);
  void update_source();
  void end_matter();
  bool controls_error() const {
    return model_.problem.time && model_.problem.time->controls_error();
  }
  void iterate(std::function<void()> const& pause);
  void take_change() const;
  double total_floor_energy() const;
  double energy_scale(Totals const& now) const;

  Model const& model_;
  exec::Profile& profile_;
  State state_;
  Sweeper sweeper_;
  std::optional<Accelerator> accelerator_;
  AndersonMixer mixer_;
  IterationError iteration_error_;
  Monitor monitor_;
  Conditions conditions_;
  PositivityLimiter limiter_{state_};
  Extrapolator extrapolator_;
  std::optional<ComptonScattering> compton_;

  Attempt attempt_;                       ///< that is under way
  std::uint64_t earlier_iterations_ = 0;  ///< of diffusion, before a restart
  bool keeps_guess_ = false;  ///< whether the next attempt starts from the flux as it is
  Opacities::Mismatch opacity_mismatch_;
  Conditions::Power power_;
  Totals totals_;  ///< after the last step that converged
  std::vector<ZoneMeans> zones_;
  std::vector<ZoneMeans> expected_;
  std::vector<double> leakage_;
};

}  // namespace fluence::radiation
