#pragma once

#include "radiation/problem/problem.hpp"

namespace fluence::radiation {

struct Interval {
  double start = 0;
  double end = 0;
};

/// The mean of a function that is not negative, over an interval of some length, to about 1e-12.
/// `breaks` ascend, and are times at which it may jump, bend or peak.
double mean_of(std::function<double(double)> const& function, Interval interval,
               std::vector<double> const& breaks = {});

/// A user's function of time, which may jump but stays between 0 and a limit.
class Waveform {
 public:
  /// `breaks` are times at which the function may jump, bend or peak; a spare one does no harm.
  /// The function is tried across `span`. A bad value, then or later, is refused as that of `key`.
  Waveform(std::function<double(double)> function, std::vector<double> breaks, Interval span,
           double limit, io::Section input, std::string key);

  double operator()(double time) const;

  double mean(Interval interval) const { return mean_of(std::cref(*this), interval, breaks_); }

 private:
  std::function<double(double)> function_;
  std::vector<double> breaks_;  ///< ascending
  double limit_;
  double rounding_ = 0;  ///< how far below zero still counts as zero
  io::Section input_;
  std::string key_;
};

/// The times that a key which depends on t must cover. A steady problem has none, and refuses it.
Interval span_of(Problem& problem, io::Section const& input, std::string const& key);

}  // namespace fluence::radiation
