#pragma once

#include <functional>
#include <vector>

namespace fluence::test {

using Function = std::function<double(double)>;

/// By the midpoint rule, so that the ends may be singular.
double integral(Function const& function, double low, double high, int points = 2000);

std::vector<double> linear_edges(double low, double high, int bins);
std::vector<double> log_edges(double low, double high, int bins);

/// How far a chi-square test puts samples from a density, in standard deviations: over 4 is a
/// failure. The density need not be normalised. Bins that expect few samples are merged, and a
/// sample outside the edges gives infinity.
double chi_square_sigmas(std::function<double()> const& sample, Function const& density,
                         std::vector<double> const& edges, int samples = 200000);

struct Moments {
  double mean = 0;
  double error = 0;  ///< of the mean
  double variance = 0;
};

Moments moments_of(std::function<double()> const& sample, int samples = 200000);

}  // namespace fluence::test
