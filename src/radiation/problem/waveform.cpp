#include "radiation/problem/waveform.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace fluence::radiation {
namespace {

struct Panel {
  Interval interval;
  double integral = 0;
  double error = 0;
};

/// The four-point Lobatto rule and its seven-point Kronrod extension. They sample the ends, so no
/// single jump can hide from them; but from just inside, so a jump right at an end does not count.
Panel integrate(std::function<double(double)> const& f, Interval interval) {
  auto const [start, end] = interval;
  double const half = (end - start) / 2;
  double const middle = start + half;
  if (middle <= start || middle >= end) return {interval, (end - start) * f(middle), 0};
  auto const pair_at = [&](double x) { return f(middle - x * half) + f(middle + x * half); };
  double const ends = f(std::nextafter(start, end)) + f(std::nextafter(end, start));
  double const outer = pair_at(std::sqrt(2.0 / 3));
  double const inner = pair_at(std::sqrt(1.0 / 5));
  double const lobatto = (ends + 5 * inner) / 6;
  double const kronrod = (77 * ends + 432 * outer + 625 * inner + 672 * f(middle)) / 1470;
  return {interval, half * kronrod, half * std::abs(kronrod - lobatto)};
}

}  // namespace

Waveform::Waveform(std::function<double(double)> function, std::vector<double> breaks,
                   Interval span, double limit, io::Section input, std::string key)
    : function_(std::move(function)),
      breaks_(std::move(breaks)),
      limit_(limit),
      input_(std::move(input)),
      key_(std::move(key)) {
  std::sort(breaks_.begin(), breaks_.end());
  breaks_.erase(std::unique(breaks_.begin(), breaks_.end()), breaks_.end());

  constexpr int samples = 256;
  std::vector<double> times;
  for (int i = 0; i <= samples; ++i)
    times.push_back(std::lerp(span.start, span.end, 1.0 * i / samples));
  std::copy_if(breaks_.begin(), breaks_.end(), std::back_inserter(times),
               [&](double time) { return time > span.start && time < span.end; });
  // A pulse such as sin(pi * t / 0.3) may end a rounding error below zero.
  for (double const time : times) {
    double const value = function_(time);
    if (std::isfinite(value)) rounding_ = std::max(rounding_, 1e-12 * value);
  }
  for (double const time : times) (*this)(time);
}

double Waveform::operator()(double time) const {
  double const value = function_(time);
  if (!(value >= -rounding_ && value <= limit_)) {
    input_.refuse(
        key_, fmt::format("is {:g} at t = {:g} ns", value, time),
        fmt::format("keep it from 0 to {:g}; max(0, ...) cuts off a negative part", limit_));
  }
  return std::max(value, 0.0);
}

double mean_of(std::function<double(double)> const& function, Interval interval,
               std::vector<double> const& breaks) {
  // In a very short interval, the rounding of the time itself is what limits the accuracy.
  double const tolerance = std::max(1e-12, 2e-16 * interval.end / (interval.end - interval.start));
  constexpr int most_splits = 2000;  // a formula's own rounding may never meet the tolerance

  std::vector<Panel> panels;
  double start = interval.start;
  for (auto at = std::upper_bound(breaks.begin(), breaks.end(), start);
       at != breaks.end() && *at < interval.end; start = *at++) {
    panels.push_back(integrate(function, {start, *at}));
  }
  panels.push_back(integrate(function, {start, interval.end}));

  for (int splits = 0;; ++splits) {
    double integral = 0;
    double error = 0;
    Panel* worst = panels.data();
    for (Panel& panel : panels) {
      integral += panel.integral;
      error += panel.error;
      if (panel.error > worst->error) worst = &panel;
    }
    if (error <= tolerance * integral || splits == most_splits) {
      return integral / (interval.end - interval.start);
    }
    Interval const whole = worst->interval;
    double const middle = whole.start + (whole.end - whole.start) / 2;
    *worst = integrate(function, {whole.start, middle});
    panels.push_back(integrate(function, {middle, whole.end}));
  }
}

Interval span_of(Problem& problem, io::Section const& input, std::string const& key) {
  if (!problem.time) {
    input.refuse(key, "depends on time, but the problem is steady",
                 "add a [time] table, or make it constant");
  }
  problem.time->has_drives = true;
  return {0, problem.time->end};
}

}  // namespace fluence::radiation
