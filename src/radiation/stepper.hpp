#pragma once

#include <optional>

#include "radiation/acceleration/accelerator.hpp"
#include "radiation/acceleration/anderson.hpp"
#include "radiation/conditions.hpp"
#include "radiation/memory_plan.hpp"
#include "radiation/output/results.hpp"
#include "radiation/sweep/sweeper.hpp"

namespace fluence::radiation {

/// Advances the radiation and the matter by one backward Euler step at a time. The constructor only
/// allocates; all ranks make the other calls together.
class Stepper {
 public:
  Stepper(parallel::World const& world, Model const& model, MemoryPlan const& plan,
          exec::Profile& profile);

  /// Sets the state that the input describes.
  void start();

  struct Attempt {
    bool converged = false;
    double change = 0;     ///< relative, in the last iteration
    double imbalance = 0;  ///< likewise
    int sweeps = 0;
  };

  /// Iterates a step; equal times mean a steady solve. One that does not converge changes nothing.
  Attempt converge(double start, double end);

  /// The zones as a step that has converged will leave them, to within the tolerance.
  std::vector<ZoneMeans> preview();

  /// Ends a step that has converged. `next_step` is the length of the one after it, or 0.
  StepRecord finish(double next_step);

  std::uint64_t sweeps() const { return sweeper_.sweeps(); }
  AngularFlux::Shares const& flux_shares() const { return sweeper_.shares(); }
  Totals const& totals() const { return totals_; }
  std::vector<ZoneMeans> const& zones() const { return zones_; }
  std::vector<double> spectra() const { return monitor_.spectra(); }
  std::uint64_t diffusion_iterations() const {
    return accelerator_ ? accelerator_->iterations() : 0;
  }

 private:
  void begin(double start, double end);
  void update_source();
  Attempt iterate();
  double total_floor_energy() const;
  double energy_scale(Totals const& now) const;

  Model const& model_;
  exec::Profile& profile_;
  State state_;
  Sweeper sweeper_;
  std::optional<Accelerator> accelerator_;
  AndersonMixer mixer_;
  Monitor monitor_;
  Conditions conditions_;

  Conditions::Power power_;
  Totals totals_;  ///< after the last step that converged
  std::vector<ZoneMeans> zones_;
};

}  // namespace fluence::radiation
