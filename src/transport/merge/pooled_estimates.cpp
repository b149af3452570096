#include "transport/merge/pooled_estimates.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "core/math.hpp"

namespace fluence::transport {
namespace {

constexpr double not_known = std::numeric_limits<double>::quiet_NaN();

}  // namespace

PooledEstimates::PooledEstimates(std::size_t bins, bool correlated)
    : correlated_(correlated),
      sums_(bins),
      squared_residuals_(correlated ? 0 : bins),
      variances_(correlated ? bins : 0) {}

void PooledEstimates::add_means(std::vector<double> const& means, SampleSize size) {
  trials_ += size.trials;
  if (size.weight == 0) return;
  weight_ += size.weight;
  for (std::size_t i = 0; i < sums_.size(); ++i) sums_[i] += size.weight * means[i];
}

void PooledEstimates::add_errors(Estimates const& run, SampleSize size) {
  if (size.weight == 0) return;
  correlated_ ? add_correlated(run, size) : add_independent(run, size);
}

/// The residuals x - mean w have a part within the run, which its error gives back, and a part from
/// its own mean's deviation. A run of one trial has only the second.
void PooledEstimates::add_independent(Estimates const& run, SampleSize size) {
  for (std::size_t i = 0; i < sums_.size(); ++i) {
    double const within =
        size.trials > 1 ? square(run.errors[i] * size.weight) * (1 - 1 / size.trials) : 0;
    squared_residuals_[i] += within + size.weight * square(run.means[i] - mean(i));
  }
}

double PooledEstimates::independent_error(std::size_t bin) const {
  if (trials_ < 2) return not_known;
  return std::sqrt(squared_residuals_[bin] * trials_ / (trials_ - 1)) / std::abs(weight_);
}

void PooledEstimates::add_correlated(Estimates const& run, SampleSize size) {
  auto const is_nan = [](double error) { return std::isnan(error); };
  if (size.trials < 2 || std::ranges::any_of(run.errors, is_nan)) return;
  weight_with_errors_ += size.weight;
  for (std::size_t i = 0; i < sums_.size(); ++i) {
    double const error = run.errors[i];
    variances_[i].estimate += size.weight * (square(error) - square(run.means[i] - mean(i)));
    variances_[i].independent += square(size.weight * error);
    variances_[i].linear_errors += std::abs(size.weight) * error;
  }
}

/// However runs are correlated, the variance of their mean is the average of their own variances,
/// less their spread about that mean. With few runs that is rough, so it is held between the
/// variances for no correlation and for a complete one.
double PooledEstimates::correlated_error(std::size_t bin) const {
  if (weight_with_errors_ == 0) return not_known;
  auto const [estimate, independent, linear_errors] = variances_[bin];
  double const least = independent / square(weight_with_errors_);
  double const most = square(linear_errors / weight_with_errors_);
  return std::sqrt(std::max(least, std::min(estimate / weight_with_errors_, most)));
}

Estimates PooledEstimates::result() const {
  Estimates estimates;
  for (std::size_t i = 0; i < sums_.size(); ++i) {
    double const error = correlated_ ? correlated_error(i) : independent_error(i);
    estimates.add(weight_ == 0 ? Estimate{not_known, not_known} : Estimate{mean(i), error});
  }
  return estimates;
}

}  // namespace fluence::transport
