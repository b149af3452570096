#pragma once

#include <cstdint>
#include <vector>

namespace fluence::transport {

/// A mean and its standard error. With a single trial the error is not a number.
struct Estimate {
  double mean = 0;
  double error = 0;
};

/// The independent parts of a run.
struct Trials {
  std::uint64_t count = 0;
  std::vector<std::uint32_t> primaries = {};  ///< of each; or empty, if each is one primary
  std::vector<double> weights = {};           ///< of each; or empty, if all are 1
  /// What each counts for if both those are empty. Scores are then in a unit of its reciprocal.
  double common_weight = 1;
};

/// Trials dealt in turn to batches. Its functions take a value for each batch.
class Batches {
 public:
  Batches(Trials const& trials, std::uint32_t count);

  /// Less any that have no trial.
  std::uint32_t size() const { return trials_.size(); }

  /// The sum of every primary's weight, and their mean.
  double weighted_primaries() const;
  double mean_weight() const { return weighted_primaries() / all_primaries_; }

  /// `values` are weighted already.
  Estimate per_primary(std::vector<double> const& values) const {
    return ratio(values, primaries_);
  }

  Estimate ratio(std::vector<double> const& values, std::vector<double> const& weights) const;

 private:
  std::uint64_t all_trials_;
  std::vector<double> trials_;
  std::vector<double> primaries_;  ///< weighted
  double all_primaries_ = 0;
};

/// What independent samples say of their distribution.
struct Spread {
  Estimate mean;
  Estimate rms;         ///< about the mean
  Estimate resolution;  ///< rms / mean
};

/// The errors come from the samples' own moments, so the distribution need not be Gaussian.
/// Without `weights`, all are 1.
Spread spread_of(std::vector<double> const& samples, std::vector<double> const& weights = {});

}  // namespace fluence::transport
