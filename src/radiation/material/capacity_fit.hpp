#pragma once

#include <functional>
#include <vector>

/// Follows a heat capacity, which is any function of temperature, with polynomials.
namespace fluence::radiation::capacity_fit {

using Capacity = std::function<double(double)>;

/// How finely a capacity is looked at.
inline constexpr int samples_per_octave = 512;

/// The upper limit leaves room for the energy not to overflow.
inline bool usable(double capacity) { return capacity >= 0 && capacity < 1e200; }

/// The capacity, or 0 where it is unusable or has lost digits to underflow.
inline double sample(Capacity const& capacity, double temperature) {
  double const value = capacity(temperature);
  return usable(value) && value > 1e-280 ? value : 0;
}

/// The rounding error of the capacity's own formula, on an interval.
double noise_in(Capacity const& capacity, double start, double end);

struct Polynomial {
  double start = 0;
  double end = 0;
  std::vector<double> terms;  ///< as in a HeatPiece
};

/// Polynomials that cover an interval, in order. `energy` is that at its start.
std::vector<Polynomial> resolve(Capacity const& capacity, double start, double end, double energy);

}  // namespace fluence::radiation::capacity_fit
