#pragma once

#include <algorithm>
#include <vector>

#include "radiation/problem/problem.hpp"

namespace fluence::radiation {

/// How many times longer a step was than the tolerance allows.
struct StepError {
  double ratio = 0;

  /// The same if it is *brief*: at most `time.tolerance` of the time between two rows or stops.
  /// Such a step may misplace the energy that it brings in, as the first one into a cold mesh does
  /// however short it is.
  double if_brief = 0;
};

/// The "euler" step to follow one in which a zone changed by this fraction, so that it changes by
/// about `max_change`.
double adapted_step(double taken, double change, double max_change);

/// Chooses the time steps, and where the rows of the history end.
class StepController {
 public:
  /// Rows end exactly on each of `snapshots`, which ascend.
  StepController(TimeControl control, std::vector<double> snapshots);

  double now() const { return now_; }
  bool has_ended() const { return now_ >= control_.end; }

  /// The end of the next step.
  double next() const;

  /// Whether the last step ended a row.
  bool has_ended_row() const { return row_start_ == now_; }

  /// Whether a later end could change the next step or those after it. The end stops the last step,
  /// and by default it is also the longest that an adaptive one may want to be.
  bool depends_on_end() const;

  /// Whether a stop leaves the next step far shorter than it could be.
  bool is_at_sliver() const { return next() - now_ < 0.01 * step(); }

  /// Whether this error of the next step is too large. If so, the step is made shorter.
  bool rejects(StepError error);

  /// Takes that step, in which some zone changed by this fraction.
  void advance(double change, StepError error = {});

  /// For a host code, which chooses the rows itself: begins one of this length, and returns its
  /// end. If it `repeats`, another like it is taken to follow, until the next call.
  double open_row(double length, bool repeats);

  /// The length of step that the error allows, whatever the rows.
  double wanted_step() const { return step_; }

  /// Makes the next step half as long.
  void halve() { step_ = 0.5 * (next() - now_); }

  /// All that changes as it runs, but for the start of the row.
  struct Reading {
    double now = 0;
    double step = 0;
  };
  Reading read() const { return {now_, step_}; }
  void set(Reading reading, double row_start) {
    now_ = reading.now;
    step_ = reading.step;
    row_start_ = row_start;
  }

 private:
  double step() const { return std::min(step_, control_.max_step); }
  double row_end() const;
  std::vector<double>::const_iterator next_stop() const;
  double brief_step() const;
  double step_for(StepError error) const;

  TimeControl control_;
  std::vector<double> snapshots_;  ///< and the end
  double now_ = 0;
  double row_start_ = 0;
  double step_;  ///< the length wanted, before `max_step`: a later end may raise that

  // For `open_row`. The end is then that of the row.
  double longest_step_;
  bool has_open_rows_ = false;
  bool repeats_row_ = false;
};

}  // namespace fluence::radiation
