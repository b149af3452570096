#include "support/statistics.hpp"

#include <algorithm>
#include <numeric>

#include "core/math.hpp"
#include "core/units.hpp"

namespace fluence::test {

double integral(Function const& function, double low, double high, int points) {
  double const width = (high - low) / points;
  double sum = 0;
  for (int i = 0; i < points; ++i) sum += function(low + (i + 0.5) * width);
  return sum * width;
}

std::vector<double> linear_edges(double low, double high, int bins) {
  std::vector<double> edges(bins + 1);
  for (int i = 0; i <= bins; ++i) edges[i] = low + (high - low) * i / bins;
  return edges;
}

std::vector<double> log_edges(double low, double high, int bins) {
  std::vector<double> edges = linear_edges(std::log(low), std::log(high), bins);
  for (double& edge : edges) edge = std::exp(edge);
  return edges;
}

double chi_square_sigmas(std::function<double()> const& sample, Function const& density,
                         std::vector<double> const& edges, int samples) {
  std::size_t const bins = edges.size() - 1;
  std::vector<double> weights(bins);
  for (std::size_t i = 0; i < bins; ++i) weights[i] = integral(density, edges[i], edges[i + 1]);
  double const scale = samples / std::accumulate(weights.begin(), weights.end(), 0.0);

  std::vector<double> counts(bins);
  double const slack = 1e-9 * (edges.back() - edges.front());
  for (int i = 0; i < samples; ++i) {
    double const value = sample();
    if (!(value >= edges.front() - slack && value <= edges.back() + slack)) return infinity;
    ++counts[std::upper_bound(edges.begin() + 1, edges.end() - 1, value) - edges.begin() - 1];
  }

  constexpr double fewest = 20;
  double chi_square = 0;
  int freedom = -1;
  double expected = 0;
  double seen = 0;
  double left = samples;
  for (std::size_t i = 0; i < bins; ++i) {
    expected += scale * weights[i];
    left -= scale * weights[i];
    seen += counts[i];
    if (i + 1 < bins && (expected < fewest || left < fewest)) continue;
    chi_square += square(seen - expected) / expected;
    ++freedom;
    expected = seen = 0;
  }
  // Wilson and Hilferty: the cube root of chi-square per degree of freedom is nearly normal.
  double const variance = 2.0 / (9 * freedom);
  return (std::cbrt(chi_square / freedom) - 1 + variance) / std::sqrt(variance);
}

Moments moments_of(std::function<double()> const& sample, int samples) {
  double mean = 0;
  double spread = 0;
  for (int i = 1; i <= samples; ++i) {
    double const value = sample();
    double const change = value - mean;
    mean += change / i;
    spread += change * (value - mean);
  }
  double const variance = spread / (samples - 1);
  return {mean, std::sqrt(variance / samples), variance};
}

}  // namespace fluence::test
