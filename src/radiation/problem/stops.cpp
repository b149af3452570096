#include "radiation/problem/stops.hpp"

#include <algorithm>
#include <cmath>

#include "radiation/problem/enclosure.hpp"

namespace fluence::radiation {
namespace {

constexpr double shortest_piece = 1e-30;  // ns

/// Bounds that never tighten, as those of `t - t`, end the search after this many instructions.
constexpr std::size_t most_work = 1 << 26;
constexpr std::size_t work_of_sample = 64;  // besides its formulas

struct Sample {
  double time = 0;
  double amplitude = 0;  ///< the root of the power, in any unit
};

double amplitude_of(Drive drive, double value) {
  value = value > 0 ? value : 0;
  return drive == Drive::wall ? value * value : std::sqrt(value);
}

/// A round binary number inside an interval, so that the stops do not depend on the run's end.
double round_time_in(Interval interval) {
  double const unit = std::exp2(std::logb(interval.end - interval.start));
  auto const first_multiple = [&](double of) { return (std::floor(interval.start / of) + 1) * of; };
  return first_multiple(unit) < interval.end ? first_multiple(unit) : first_multiple(unit / 2);
}

/// Keeps as few of the samples' times as leave a change of at most `change` between them.
std::vector<double> fewest_times(std::vector<Sample> samples, double change) {
  std::ranges::sort(samples, {}, &Sample::time);
  std::vector<double> stops;
  Range seen{samples[0].amplitude, samples[0].amplitude};
  for (std::size_t i = 1; i < samples.size(); ++i) {
    double const before = samples[i - 1].amplitude;
    double const now = samples[i].amplitude;
    seen = {std::min(seen.low, now), std::max(seen.high, now)};
    if (seen.high - seen.low <= change) continue;
    stops.push_back(samples[i - 1].time);
    seen = {std::min(before, now), std::max(before, now)};
  }
  return stops;
}

/// A step of second order can span a few pieces of a smooth ramp. Those of unlike lengths stay
/// apart, so that a small, short pulse keeps its stops.
void add_joined(std::vector<double> const& times, std::vector<double>& stops) {
  constexpr std::size_t most_joined = 4;
  for (std::size_t first = 0; first < times.size();) {
    stops.push_back(times[first]);
    auto const is_like_first = [&](std::size_t piece) {
      double const ratio = (times[piece + 1] - times[piece]) / (times[first + 1] - times[first]);
      return ratio > 0.4 && ratio < 2.5;
    };
    std::size_t last = first + 1;
    while (last + 1 < times.size() && last < first + most_joined && is_like_first(last)) ++last;
    first = last;
  }
}

/// Splits the pieces between the `knots` until the bounds on each are close. It goes level by
/// level, so that it knows the peak before it spends much on the tails.
void resolve(TimeControl& time, Drive drive, std::function<Range(Interval)> const& bounds,
             std::vector<double> const& knots, std::size_t instructions) {
  std::vector<Sample> samples;
  double peak = 0;
  auto const sample = [&](double at) {
    double const amplitude = amplitude_of(drive, bounds({at, at}).low);
    samples.push_back({at, amplitude});
    if (std::isfinite(amplitude)) peak = std::max(peak, amplitude);
  };
  std::vector<Interval> pieces;
  for (std::size_t i = 0; i < knots.size(); ++i) {
    sample(knots[i]);
    if (i > 0) pieces.push_back({knots[i - 1], knots[i]});
  }
  std::size_t const most_samples = most_work / (work_of_sample + instructions);
  while (!pieces.empty() && samples.size() < most_samples) {
    double const close = time.tolerance * peak / 2;
    std::vector<Interval> halves;
    for (Interval const piece : pieces) {
      auto const [low, high] = bounds(piece);
      if (amplitude_of(drive, high) - amplitude_of(drive, low) <= close) continue;
      double const middle = round_time_in(piece);
      if (!(middle > piece.start + shortest_piece && middle < piece.end)) continue;
      sample(middle);
      halves.insert(halves.end(), {{piece.start, middle}, {middle, piece.end}});
    }
    pieces = std::move(halves);
  }
  add_joined(fewest_times(std::move(samples), time.tolerance * peak), time.stops);
}

/// Many materials may have the same stops.
void keep_distinct(std::vector<double>& stops) {
  std::erase_if(stops, [](double stop) { return stop <= 4 * shortest_piece; });
  std::ranges::sort(stops);
  stops.erase(std::unique(stops.begin(), stops.end()), stops.end());
}

}  // namespace

void add_stops(TimeControl& time, Drive drive, std::vector<Formula> const& formulas,
               Interval span) {
  if (!time.controls_error()) return;
  auto const bounds = [&](Interval piece) {
    Range sum;
    for (Formula const& formula : formulas) {
      Range const part = enclose(formula, {piece.start, piece.end});
      sum = {sum.low + part.low, sum.high + part.high};
    }
    return sum;
  };
  std::size_t instructions = 0;
  for (Formula const& formula : formulas) instructions += formula.program().size;
  resolve(time, drive, bounds, {span.start, span.end}, instructions);
  keep_distinct(time.stops);
}

void add_stops(TimeControl& time, Drive drive, Table const& table, Interval span) {
  if (!time.controls_error()) return;
  std::vector<double> knots{span.start};
  for (double const knot : table.knots()) {
    if (knot <= span.start || knot >= span.end) continue;
    knots.push_back(knot);
    time.stops.push_back(knot);
  }
  knots.push_back(span.end);
  auto const bounds = [&](Interval piece) {
    double const first = table(piece.start);
    double const last = table(piece.end);
    return Range{std::min(first, last), std::max(first, last)};
  };
  resolve(time, drive, bounds, knots, 0);
  keep_distinct(time.stops);
}

void add_stops(TimeControl& time, Interval window) {
  if (!time.controls_error()) return;
  time.stops.insert(time.stops.end(), {window.start, window.end});
  keep_distinct(time.stops);
}

}  // namespace fluence::radiation
