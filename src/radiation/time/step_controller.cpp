#include "radiation/time/step_controller.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "core/units.hpp"

namespace fluence::radiation {
namespace {

/// A step is stretched by up to this fraction, rather than leave a sliver before a stop.
constexpr double slack = 1e-6;

/// Times that differ by this fraction are the same.
constexpr double time_rounding = 2e-15;

// Of "euler" steps that adapt.
constexpr double fastest_growth = 1.5;
constexpr double fastest_decline = 0.25;

/// Steps aim for a ratio of 1, and are rejected above this.
constexpr double worst_ratio = 1.5;

/// By how much to scale a step. It grows warily, as the estimate varies from step to step.
double factor_for(double ratio) {
  return ratio > 1 ? std::max(1 / ratio, 0.1) : 1 / std::sqrt(std::max(ratio, 0.25));
}

/// Eight lengths to an octave. What the iteration leaves in the estimate, which depends on the
/// ranks and on restarts, then seldom changes a step.
double rounded_step(double step) { return std::exp2(std::round(8 * std::log2(step)) / 8); }

}  // namespace

double adapted_step(double taken, double change, double max_change) {
  return taken *
         std::clamp(change > 0 ? max_change / change : infinity, fastest_decline, fastest_growth);
}

StepController::StepController(TimeControl control, std::vector<double> snapshots)
    : control_(std::move(control)),
      snapshots_(std::move(snapshots)),
      step_(control_.step),
      longest_step_(control_.adapts ? control_.max_step : infinity) {
  snapshots_.push_back(control_.end);
  if (control_.controls_error()) step_ = brief_step();
}

double StepController::open_row(double length, bool repeats) {
  double const end = now_ + length;
  double const rounding = std::min(1e-12 * end, slack * length);  // of a sum of many steps
  auto const stop = std::ranges::lower_bound(control_.stops, end - rounding);
  bool const is_at_stop = stop != control_.stops.end() && *stop <= end + rounding;
  control_.end = is_at_stop ? *stop : end;
  control_.adapts = false;
  control_.step = control_.max_step = length;
  repeats_row_ = repeats;
  row_start_ = now_;
  bool const is_first = !std::exchange(has_open_rows_, true);
  if (control_.controls_error()) {
    control_.max_step = std::min(length, longest_step_);
    if (is_first) step_ = brief_step();
  } else {
    step_ = length;
  }
  return control_.end;
}

/// With `time.step`, rows end on its multiples, whatever snapshots and retries come between.
double StepController::row_end() const {
  if (has_open_rows_) return control_.end;
  double const snapshot = *std::upper_bound(snapshots_.begin(), snapshots_.end(), now_);
  if (control_.adapts) return snapshot;
  double const multiple = (std::floor(row_start_ / control_.step + slack) + 1) * control_.step;
  return multiple < snapshot - slack * control_.step ? multiple : snapshot;
}

std::vector<double>::const_iterator StepController::next_stop() const {
  return std::ranges::upper_bound(control_.stops, now_ * (1 + time_rounding));
}

double StepController::next() const {
  double stop = row_end();
  if (!control_.controls_error()) {
    if (!control_.adapts && step_ == control_.step) return stop;
    return stop - now_ <= (1 + slack) * step() ? stop : now_ + step();
  }
  if (auto const own = next_stop();
      own != control_.stops.end() && *own < stop * (1 - time_rounding)) {
    stop = *own;
  }
  // The last few steps before a stop share the way equally.
  double const steps = std::ceil((stop - now_) / step() - slack);
  return steps <= 1 ? stop : now_ + (steps <= 4 ? (stop - now_) / steps : step());
}

bool StepController::depends_on_end() const {
  if (!control_.controls_error()) return next() >= control_.end || step() >= control_.end;
  return control_.adapts ? now_ + 5 * step() >= control_.end : row_end() >= control_.end;
}

double StepController::brief_step() const {
  double const row = control_.adapts ? control_.step / control_.tolerance : row_end() - row_start_;
  auto const stop = next_stop();
  double const piece = stop == control_.stops.end()     ? infinity
                       : stop == control_.stops.begin() ? *stop
                                                        : *stop - stop[-1];
  return control_.tolerance * std::min(row, piece);
}

/// The length that would have given the next step the right error.
double StepController::step_for(StepError error) const {
  double const taken = next() - now_;
  double const brief = std::min(brief_step(), rounded_step(taken * factor_for(error.if_brief)));
  // What errs at any length, such as matter without heat capacity, is let pass in the end.
  double const shortest = std::max(4 * time_rounding * now_, 1e-12 * brief_step());
  return std::max({rounded_step(taken * factor_for(error.ratio)), brief, shortest});
}

bool StepController::rejects(StepError error) {
  if (error.ratio <= worst_ratio) return false;
  double const shorter = step_for(error);
  if (shorter * worst_ratio * 0.9 > next() - now_) return false;
  step_ = shorter;
  return true;
}

void StepController::advance(double change, StepError error) {
  double const end = next();
  double const taken = end - now_;
  // A step that a stop cut short says how long one may be, but does not hold back the growth.
  double const allowed = change > 0 ? taken * control_.max_change / change : infinity;
  if (control_.controls_error()) {
    if (error.ratio * 2 > 1 || 2 * taken >= step()) step_ = step_for(error);
    step_ = std::min(step_, std::max(allowed, fastest_decline * step()));
  } else if (control_.adapts) {
    step_ = std::clamp(allowed, fastest_decline * step(), fastest_growth * step());
  } else {
    step_ = std::min(2 * step_, control_.step);
  }
  if (control_.adapts || !control_.controls_error() || end == row_end()) row_start_ = end;
  now_ = end;
  if (repeats_row_ && has_ended()) open_row(control_.step, true);
}

}  // namespace fluence::radiation
