#include "transport/tally/statistics.hpp"

#include <array>
#include <limits>
#include <numeric>

#include "core/math.hpp"

namespace fluence::transport {
namespace {

constexpr double unknown = std::numeric_limits<double>::quiet_NaN();

double sum_of(std::vector<double> const& values) {
  return std::accumulate(values.begin(), values.end(), 0.0);
}

double weight_in(std::vector<double> const& weights, std::size_t index) {
  return weights.empty() ? 1 : weights[index];
}

}  // namespace

Batches::Batches(Trials const& trials, std::uint32_t count)
    : all_trials_(trials.count), trials_(min<std::uint64_t>(count, trials.count)) {
  for (std::uint32_t batch = 0; batch < size(); ++batch) {
    std::uint64_t const dealt = (trials.count - batch + count - 1) / count;
    trials_[batch] = dealt;
  }
  primaries_ = trials.primaries.empty() ? trials_ : std::vector<double>(size());
  all_primaries_ = sum_of(primaries_);
  for (double& primaries : primaries_) primaries *= trials.common_weight;
  for (std::size_t i = 0; i < trials.primaries.size(); ++i) {
    primaries_[i % count] += trials.primaries[i] * weight_in(trials.weights, i);
    all_primaries_ += trials.primaries[i];
  }
}

double Batches::weighted_primaries() const { return sum_of(primaries_); }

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
  return {mean, std::sqrt(variance * all_trials_) / std::fabs(weight)};
}

Spread spread_of(std::vector<double> const& samples, std::vector<double> const& weights) {
  double const n = samples.size();
  double const all = weights.empty() ? n : sum_of(weights);
  double sum = 0;
  for (std::size_t i = 0; i < samples.size(); ++i) sum += weight_in(weights, i) * samples[i];
  double const mean = sum / all;
  if (n < 2) return {{mean, unknown}, {unknown, unknown}, {unknown, unknown}};

  // Errors depend on the moments that are weighted by the square of each sample's share.
  double variance = 0;
  std::array<double, 5> moments{};
  for (std::size_t i = 0; i < samples.size(); ++i) {
    double const share = weight_in(weights, i) / all;
    double const deviation = samples[i] - mean;
    variance += share * square(deviation) * n / (n - 1);
    double term = square(share);
    for (double& moment : moments) {
      moment += term;
      term *= deviation;
    }
  }
  variance = max(variance, 0.0);

  // The variances and covariance of the mean and the rms, to first order.
  double const rms = std::sqrt(variance);
  double const of_mean = moments[2] * n / (n - 1);
  double const of_variance =
      moments[4] - 2 * variance * of_mean + square(variance) * moments[0] * (n + 1) / (n - 1);
  double const of_rms = rms > 0 ? max(of_variance, 0.0) / (4 * variance) : 0;
  double const of_both = rms > 0 ? (moments[3] - variance * moments[1]) / (2 * rms) : 0;
  double const resolution = rms / mean;
  double const of_resolution = of_rms - 2 * resolution * of_both + square(resolution) * of_mean;
  return {{mean, std::sqrt(of_mean)},
          {rms, std::sqrt(of_rms)},
          {resolution, std::sqrt(max(of_resolution, 0.0)) / std::fabs(mean)}};
}

}  // namespace fluence::transport
