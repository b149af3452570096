#include "radiation/material/capacity_fit.hpp"

#include <algorithm>
#include <array>
#include <limits>
#include <numbers>

#include "core/math.hpp"

namespace fluence::radiation::capacity_fit {
namespace {

constexpr int degree = 12;
constexpr double tolerance = 2e-14;
constexpr std::size_t most_fits_per_interval = 1024;  ///< a jump takes about 90

/// The Chebyshev interpolant of the capacity on an interval.
struct Fit {
  double start = 0;
  double end = 0;
  std::array<double, degree + 1> chebyshev{};
  double mean = 0;
  double range = 0;  ///< of the values sampled
  double error = 0;  ///< the largest found

  Fit(Capacity const& capacity, double from, double to) : start(from), end(to) {
    interpolate(capacity);
    int const checks = max(8, static_cast<int>(samples_per_octave * (end - start) / start));
    for (int i = 0; i < checks; ++i) {
      double const x = (2 * i + 1.0) / checks - 1;
      error = max(error, std::fabs(at(x) - sample(capacity, temperature_at(x))));
    }
  }

  /// Whether the first term outweighs the others, so that the interpolant cannot be negative.
  bool surely_positive() const {
    double others = 0;
    for (int k = 1; k <= degree; ++k) others += std::fabs(chebyshev[k]);
    return others <= chebyshev[0];
  }

  /// The terms of a HeatPiece. High ones that are only noise are left out: as powers they would be
  /// large and cancel, which would roughen the energy.
  std::vector<double> terms() const {
    double const noise = max(error, 1e-15 * chebyshev[0]);
    int last = degree;
    while (last > 0 && std::fabs(chebyshev[last]) <= noise) --last;
    std::vector<double> result(last + 1);
    for (int k = 0; k <= last; ++k) {
      double power = k % 2 == 0 ? 1 : -1;  // the coefficient of s^i in T_k(2 s - 1)
      for (int i = 0; i <= k; ++i) {
        result[i] += chebyshev[k] * power / (i + 1);
        power = power * 2 * (i * i - k * k) / ((i + 1) * (2 * i + 1));
      }
    }
    return result;
  }

 private:
  /// For x from -1 to 1. It stays inside the ends, where the capacity may jump.
  double temperature_at(double x) const {
    return clamp(start + (end - start) * (x + 1) / 2, std::nextafter(start, end),
                 std::nextafter(end, start));
  }

  void interpolate(Capacity const& capacity) {
    auto const cosine = [](int i) {
      return std::cos(std::numbers::pi * (i % (2 * degree)) / degree);
    };
    auto const halved_at_ends = [](int i) { return i == 0 || i == degree ? 0.5 : 1.0; };
    std::array<double, degree + 1> values{};
    for (int j = 0; j <= degree; ++j) values[j] = sample(capacity, temperature_at(cosine(j)));
    auto const [least, most] = std::minmax_element(values.begin(), values.end());
    range = *most - *least;

    // Fitting the excess over the least value makes a constant exact.
    for (int k = 0; k <= degree; ++k) {
      for (int j = 0; j <= degree; ++j) {
        chebyshev[k] += halved_at_ends(j) * (values[j] - *least) * cosine(j * k);
      }
      chebyshev[k] *= 2 * halved_at_ends(k) / degree;
    }
    chebyshev[0] += *least;
    for (int k = 0; k <= degree; k += 2) mean += chebyshev[k] / (1 - k * k);
  }

  /// Clenshaw's recurrence.
  double at(double x) const {
    double next = 0;
    double after_next = 0;
    for (int k = degree; k > 0; --k) {
      double const current = chebyshev[k] + 2 * x * next - after_next;
      after_next = next;
      next = current;
    }
    return chebyshev[0] + x * next - after_next;
  }
};

}  // namespace

/// What a fit still misses on a sliver of the interval. A jump may lie in one sliver, but hardly in
/// two.
double noise_in(Capacity const& capacity, double start, double end) {
  auto const on_sliver = [&](double fraction) {
    double const from = start + fraction * (end - start);
    return Fit(capacity, from, from + (end - start) / 128).error;
  };
  return min(on_sliver(0.29), on_sliver(0.83));
}

/// Bisects until they fit. The widest parts go
/// first, so that a capacity that cannot be resolved is at least followed evenly.
std::vector<Polynomial> resolve(Capacity const& capacity, double start, double end, double energy) {
  std::vector<Polynomial> done;
  std::vector<Fit> fits{Fit(capacity, start, end)};
  for (std::size_t i = 0; i < fits.size(); ++i) {
    Fit const fit = fits[i];
    double const width = fit.end - fit.start;
    bool const accurate =
        fit.error <= tolerance * (fit.mean + energy / fit.end) ||
        (fit.error <= 1e-4 * fit.mean && fit.error <= 8 * noise_in(capacity, fit.start, fit.end));
    bool const negligible = (fit.range + fit.error) * width <= tolerance * energy ||
                            width <= 4 * std::numeric_limits<double>::epsilon() * fit.end;
    if (accurate && fit.surely_positive()) {
      done.push_back({fit.start, fit.end, fit.terms()});
    } else if (negligible || fits.size() >= most_fits_per_interval) {
      done.push_back({fit.start, fit.end, {fit.mean}});
    } else {
      fits.emplace_back(capacity, fit.start, fit.start + width / 2);
      fits.emplace_back(capacity, fit.start + width / 2, fit.end);
    }
  }
  std::sort(done.begin(), done.end(),
            [](Polynomial const& a, Polynomial const& b) { return a.start < b.start; });
  return done;
}

}  // namespace fluence::radiation::capacity_fit
