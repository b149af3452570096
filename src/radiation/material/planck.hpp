#pragma once

#include "core/math.hpp"
#include "core/span.hpp"

/// The radiation solver computes in cm, ns, keV and GJ.
namespace fluence::radiation {

inline constexpr double light_speed = 29.9792458;      ///< cm/ns
inline constexpr double radiation_constant = 0.01372;  ///< GJ/cm^3/keV^4

/// The temperature of black-body radiation with this energy density, or 0 if that is negative.
FLUENCE_FUNCTION double radiation_temperature(double energy) {
  return std::sqrt(std::sqrt(max(energy, 0.0) / radiation_constant));
}

/// A group's share of the black-body scalar flux c a T^4.
struct Emission {
  double flux = 0;   ///< GJ/cm^2/ns
  double slope = 0;  ///< its derivative in T
};

/// Integrals of the Planck function in x = E / T: a power series for small x, and one in e^-x for
/// large x.
namespace planck {

inline constexpr double normalisation = 0.15398973382026503;  ///< 15 / pi^4
inline constexpr double series_switch = 2;                    ///< the x at which both are as long

/// The fractions of c a T^4, and of its derivative in T, on one side of a bound.
struct Tail {
  double flux = 0;
  double slope = 0;
};

inline constexpr int low_terms = 16;

/// The coefficient of x^(n + 3) in the integral of x^3 / (e^x - 1), for even n from 2.
FLUENCE_FUNCTION constexpr double low_coefficient(int n) {
  double const bernoulli[low_terms] = {1.0 / 6,
                                       -1.0 / 30,
                                       1.0 / 42,
                                       -1.0 / 30,
                                       5.0 / 66,
                                       -691.0 / 2730,
                                       7.0 / 6,
                                       -3617.0 / 510,
                                       43867.0 / 798,
                                       -174611.0 / 330,
                                       854513.0 / 138,
                                       -236364091.0 / 2730,
                                       8553103.0 / 6,
                                       -23749461029.0 / 870,
                                       8615841276005.0 / 14322,
                                       -7709321041217.0 / 510};
  double factorial = 1;
  for (int i = 2; i <= n; ++i) factorial *= i;
  return bernoulli[n / 2 - 1] / (factorial * (n + 3));
}

/// Both power series from the term in x^N to that in x^Last, over x^N. As a template, it has its
/// coefficients worked out by the compiler.
template <int N, int Last>
FLUENCE_FUNCTION Tail low_series(double x_squared) {
  constexpr double flux = low_coefficient(N);
  constexpr double slope = (1 - N) * flux / 4;  // the term goes as T^(1 - N)
  if constexpr (N == Last) {
    return {flux, slope};
  } else {
    Tail const rest = low_series<N + 2, Last>(x_squared);
    return {multiply_add(x_squared, rest.flux, flux), multiply_add(x_squared, rest.slope, slope)};
  }
}

/// The part below x, which is at most `series_switch`.
FLUENCE_FUNCTION Tail below(double x) {
  double const x_squared = x * x;
  double const scale = normalisation * x * x_squared;
  // Each term is about (x / 2 pi)^2 of the one before.
  Tail const rest = x < 0.25  ? low_series<2, 12>(x_squared)
                    : x < 0.9 ? low_series<2, 20>(x_squared)
                              : low_series<2, 2 * low_terms>(x_squared);
  return {scale * (1.0 / 3 - x / 8 + x_squared * rest.flux),
          scale * (1.0 / 12 + x_squared * rest.slope)};
}

/// The sum over n from N of e^((N - n) x) (x^3 / n + 3 x^2 / n^2 + 6 x / n^3 + 6 / n^4), ending
/// where the terms are lost in the rounding of the first.
template <int N>
FLUENCE_FUNCTION double high_series(double x, double decay) {
  constexpr double r = 1.0 / N;
  constexpr double next_matters_below = 35 * r;
  double const term = polynomial(x, 6 * r * r * r * r, 6 * r * r * r, 3 * r * r, r);
  if constexpr (next_matters_below > series_switch) {
    if (x < next_matters_below) return multiply_add(decay, high_series<N + 1>(x, decay), term);
  }
  return term;
}

/// The part above x, which is at least `series_switch` and may be infinite.
FLUENCE_FUNCTION Tail above(double x) {
  if (x > 700) return {};  // e^-x is about to underflow
  double const decay = std::exp(-x);
  double const flux = normalisation * decay * high_series<1>(x, decay);
  return {flux, flux + normalisation / 4 * square(x * x) * decay / (1 - decay)};
}

}  // namespace planck

/// Gives the emission of each group in turn, from the lowest. The first group reaches down to 0 and
/// the last up to infinity.
class PlanckSpectrum {
 public:
  /// `cuts` are the bounds between groups, so a grey problem has none. The temperature may be 0.
  FLUENCE_FUNCTION PlanckSpectrum(Span<double const> cuts, double temperature)
      : cuts_(cuts), coldness_(cuts.size > 0 && temperature > 0 ? 1 / temperature : HUGE_VAL) {
    double const cubic = light_speed * radiation_constant * temperature * square(temperature);
    whole_ = {cubic * temperature, 4 * cubic};
  }

  FLUENCE_FUNCTION Emission next() {
    double const x = group_ < cuts_.size ? cuts_[group_] * coldness_ : HUGE_VAL;
    ++group_;

    // Only tails are subtracted, so that a faint group keeps its digits at either end.
    planck::Tail const last = tail_;
    planck::Tail share;
    if (x < planck::series_switch) {
      tail_ = planck::below(x);
      share = {tail_.flux - last.flux, tail_.slope - last.slope};
    } else {
      planck::Tail const left = tail_is_above_ ? last : planck::Tail{1 - last.flux, 1 - last.slope};
      tail_ = planck::above(x);
      tail_is_above_ = true;
      share = {left.flux - tail_.flux, left.slope - tail_.slope};
    }
    return {whole_.flux * share.flux, whole_.slope * share.slope};
  }

  /// Of all groups together.
  FLUENCE_FUNCTION Emission whole() const { return whole_; }

 private:
  Span<double const> cuts_;
  double coldness_;  ///< 1 / T
  Emission whole_;
  planck::Tail tail_;  ///< at the lower bound of the next group
  bool tail_is_above_ = false;
  std::uint32_t group_ = 0;
};

}  // namespace fluence::radiation
