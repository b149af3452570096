#pragma once

#include <algorithm>
#include <vector>

#include "radiation/problem/problem.hpp"

namespace fluence::radiation {

/// Chooses the time steps.
class Clock {
 public:
  /// Steps end exactly on each of `stops`, which ascend.
  Clock(TimeControl const& control, std::vector<double> stops);

  double now() const { return now_; }
  bool has_ended() const { return now_ >= control_.end; }

  /// The end of the next step.
  double next() const;

  /// Whether a later end could change that step or those after it. The end stops the last step,
  /// and by default it is also the longest that an adaptive one may want to be.
  bool depends_on_end() const { return next() >= control_.end || step() >= control_.end; }

  /// Takes that step, in which some zone changed by this fraction.
  void advance(double change);

  /// Makes the next step half as long.
  void halve() { step_ = 0.5 * (next() - now_); }

  /// All that changes as it runs.
  struct Reading {
    double now = 0;
    double step = 0;
  };
  Reading read() const { return {now_, step_}; }
  void set(Reading reading) {
    now_ = reading.now;
    step_ = reading.step;
  }

 private:
  double step() const { return control_.adapts ? std::min(step_, control_.max_step) : step_; }

  TimeControl control_;
  std::vector<double> stops_;
  double now_ = 0;
  double step_;  ///< the length wanted, before `max_step`: a later end may raise that
};

}  // namespace fluence::radiation
