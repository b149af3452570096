#include "radiation/clock.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "core/units.hpp"

namespace fluence::radiation {
namespace {

/// A step is stretched by up to this fraction, rather than leave a sliver before a stop.
constexpr double slack = 1e-6;

constexpr double fastest_growth = 1.5;
constexpr double fastest_decline = 0.25;

}  // namespace

Clock::Clock(TimeControl const& control, std::vector<double> stops)
    : control_(control), stops_(std::move(stops)), step_(control.step) {
  stops_.push_back(control.end);
}

double Clock::next() const {
  double stop = *std::upper_bound(stops_.begin(), stops_.end(), now_);
  if (!control_.adapts) {
    // Fixed steps end on multiples of the step, whatever stops and retries come between.
    double const multiple = (std::floor(now_ / control_.step + slack) + 1) * control_.step;
    if (multiple < stop - slack * control_.step) stop = multiple;
    if (step_ == control_.step) return stop;
  }
  return stop - now_ <= (1 + slack) * step() ? stop : now_ + step();
}

void Clock::advance(double change) {
  double const end = next();
  double const taken = end - std::exchange(now_, end);
  if (!control_.adapts) {
    step_ = std::min(2 * step_, control_.step);
    return;
  }
  // A step that a stop cut short says how long one may be, but does not hold back the growth.
  double const allowed = change > 0 ? taken * control_.max_change / change : infinity;
  step_ = std::clamp(allowed, fastest_decline * step(), fastest_growth * step());
}

}  // namespace fluence::radiation
