#pragma once

#include <vector>

#include "radiation/problem/waveform.hpp"
#include "radiation/time/step_controller.hpp"
#include "radiation/time/stepper.hpp"

namespace fluence::radiation {

/// Predicts the state at the end of a step from the step before, and estimates the step's error
/// from half of how far it misses, which is what a backward Euler step would err by. All ranks
/// make the same calls, and get the same errors.
class ErrorEstimator {
 public:
  ErrorEstimator(parallel::World const& world, Model const& model, Stepper const& stepper);

  /// Either of these must come first, after the stepper's call of the same name.
  void start();
  void restore(ArchiveReader const& archive);

  void save(ArchiveWriter const& archive) const;

  /// For Stepper::expect: the temperatures in the middle of a next step of this length.
  std::vector<ZoneMeans> predict(double step) const;

  /// For a step that has converged, and would leave the zones as in `after`.
  StepError estimate(Interval step, std::vector<ZoneMeans> const& after) const;

  /// Takes that step. A sliver before a stop has too little change in it to give rates.
  void accept(double step, bool is_sliver, std::vector<ZoneMeans> const& after);

  /// Between steps: takes in a host code's changes to the stepper's zones, which were `before`, as
  /// no error of the next step.
  void follow_changes(std::vector<ZoneMeans> const& before);
  void follow_nodes(Domain const& domain) { volumes_ = domain.zone_volumes(); }

 private:
  /// A zone as `accept` last saw it, and its rates of change. That is before the positivity limiter
  /// moves its radiation, as the next step also starts from the sweep's own flux.
  struct Trend {
    ZoneMeans last;
    double temperature_rate = 0;          ///< of that for opacities
    double earlier_temperature_rate = 0;  ///< the same, in the step before
    double radiation_rate = 0;
    double matter_rate = 0;
    double equilibrium_rate = 0;  ///< of a T^4
  };

  /// What the sources and walls have put in by the end of a piece between two stops.
  struct Piece {
    double end = 0;
    double energy = 0;
    double faintness = 0;  ///< how many times more is still to come, in both power and energy
  };

  void survey_drive();
  double faint_energy(double time, double held) const;

  parallel::World const& world_;
  Problem const& problem_;
  Stepper const& stepper_;
  std::vector<double> volumes_;  ///< by zone
  std::vector<Trend> trends_;
  std::vector<Piece> pieces_;
  double peak_radiation_ = 0;  ///< GJ in the whole mesh, so far
};

}  // namespace fluence::radiation
