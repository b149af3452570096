#pragma once

#include <vector>

#include "transport/tally/tallies.hpp"

namespace fluence::transport {

/// What a run's means were taken over. Each mean is sum(x) / sum(w) over the run's trials, where a
/// trial's w is what the mean is "per": its primaries, for instance.
struct SampleSize {
  double trials = 0;
  double weight = 0;  ///< sum(w). A run with none has no mean, but its trials still count
};

/// The means of several runs and their errors, combined bin by bin. It takes two passes over the
/// runs, and keeps nothing of any one of them. docs/merge.md derives the formulae.
class PooledEstimates {
 public:
  /// Runs are `correlated` if they transported the same events of a file. Otherwise they are those
  /// of beams, whose trial is one primary, so that w is 1 or 0.
  PooledEstimates(std::size_t bins, bool correlated);

  /// For each run.
  void add_means(std::vector<double> const& means, SampleSize size);

  /// Then for each run again.
  void add_errors(Estimates const& run, SampleSize size);

  Estimates result() const;

 private:
  double mean(std::size_t bin) const { return sums_[bin] / weight_; }
  void add_independent(Estimates const& run, SampleSize size);
  void add_correlated(Estimates const& run, SampleSize size);
  double independent_error(std::size_t bin) const;
  double correlated_error(std::size_t bin) const;

  /// Sums over correlated runs, each with the weight W and the error e.
  struct Variances {
    double estimate = 0;       ///< of W (e^2 - the square of the run's deviation from the mean)
    double independent = 0;    ///< of (W e)^2
    double linear_errors = 0;  ///< of |W| e
  };

  bool correlated_;
  double trials_ = 0;
  double weight_ = 0;
  std::vector<double> sums_;
  std::vector<double> squared_residuals_;  ///< summed over all trials of independent runs
  std::vector<Variances> variances_;
  double weight_with_errors_ = 0;  ///< of the correlated runs that have any
};

}  // namespace fluence::transport
