#include "transport/tally/statistics.hpp"

#include <limits>
#include <numeric>

#include "core/math.hpp"

namespace fluence::transport {
namespace {

constexpr double unknown = std::numeric_limits<double>::quiet_NaN();

double sum_of(std::vector<double> const& values) {
  return std::accumulate(values.begin(), values.end(), 0.0);
}

}  // namespace

Batches::Batches(Trials const& trials, std::uint32_t count)
    : all_trials_(trials.count), trials_(min<std::uint64_t>(count, trials.count)) {
  for (std::uint32_t batch = 0; batch < size(); ++batch) {
    std::uint64_t const dealt = (trials.count - batch + count - 1) / count;
    trials_[batch] = dealt;
  }
  primaries_ = trials.primaries.empty() ? trials_ : std::vector<double>(size());
  for (std::size_t i = 0; i < trials.primaries.size(); ++i) {
    primaries_[i % count] += trials.primaries[i];
  }
}

Estimate Batches::ratio(std::vector<double> const& values,
                        std::vector<double> const& weights) const {
  double const weight = sum_of(weights);
  if (weight == 0) return {unknown, unknown};
  double const mean = sum_of(values) / weight;
  if (size() < 2) return {mean, unknown};

  // Each batch's residual has the variance of one trial's, times the batch's size.
  double variance = 0;
  for (std::uint32_t i = 0; i < size(); ++i) {
    variance += square(values[i] - mean * weights[i]) / (trials_[i] * (size() - 1));
  }
  return {mean, std::sqrt(variance * all_trials_) / weight};
}

Spread spread_of(std::vector<double> const& samples) {
  double const n = samples.size();
  double const mean = sum_of(samples) / n;
  if (n < 2) return {{mean, unknown}, {unknown, unknown}, {unknown, unknown}};
  double variance = 0;
  double third = 0;
  double fourth = 0;
  for (double const sample : samples) {
    double const deviation = sample - mean;
    variance += square(deviation) / (n - 1);
    third += deviation * square(deviation) / n;
    fourth += square(square(deviation)) / n;
  }

  // The variances and covariance of the mean and the rms, to first order.
  double const rms = std::sqrt(variance);
  double const of_mean = variance / n;
  double const of_rms =
      rms > 0 ? max(fourth - square(variance) * (n - 3) / (n - 1), 0.0) / (4 * n * variance) : 0;
  double const of_both = rms > 0 ? third / (2 * n * rms) : 0;
  double const resolution = rms / mean;
  double const of_resolution = of_rms - 2 * resolution * of_both + square(resolution) * of_mean;
  return {{mean, std::sqrt(of_mean)},
          {rms, std::sqrt(of_rms)},
          {resolution, std::sqrt(max(of_resolution, 0.0)) / mean}};
}

}  // namespace fluence::transport
