#include "transport/physics/urban_medium.hpp"

#include <array>

#include "transport/physics/grid.hpp"
#include "transport/physics/ionisation.hpp"

namespace fluence::transport {
namespace {

using ByElement = std::array<double, 15>;

constexpr ByElement atomic_numbers{4, 6, 13, 20, 26, 29, 32, 38, 47, 50, 56, 64, 74, 79, 82};

constexpr std::array energies{1e-4, 2e-4, 4e-4, 7e-4, 1e-3, 2e-3, 4e-3, 7e-3, 0.01, 0.02, 0.04,
                              0.07, 0.1,  0.2,  0.4,  0.7,  1.0,  2.0,  4.0,  7.0,  10.0};

/// The screened Rutherford cross section over the partial-wave one, at those energies.
using Excess = std::array<ByElement, energies.size()>;

// clang-format off
constexpr Excess electron_excess{{
  {1.125,1.408,2.833,3.879,6.937,9.616,11.72,18.08,18.22,14.14,14.11,22.76,50.77,65.87,55.60},
  {1.072,1.246,2.268,3.016,4.330,5.708,6.364,8.601,10.48,10.65,11.73,20.01,40.85,59.06,47.34},
  {1.051,1.143,1.861,2.380,2.886,3.424,3.811,4.569,5.333,5.710,6.312,8.835,14.13,15.87,15.92},
  {1.047,1.096,1.612,2.007,2.256,2.551,2.806,3.183,3.713,3.929,4.240,5.287,7.184,7.570,7.810},
  {1.047,1.077,1.486,1.818,1.987,2.204,2.401,2.662,3.115,3.266,3.478,4.144,5.284,5.567,5.755},
  {1.050,1.059,1.309,1.535,1.628,1.762,1.884,2.025,2.367,2.453,2.566,2.901,3.435,3.650,3.767},
  {1.052,1.053,1.204,1.340,1.395,1.485,1.564,1.646,1.898,1.951,2.022,2.219,2.520,2.682,2.760},
  {1.054,1.051,1.156,1.236,1.265,1.330,1.386,1.439,1.631,1.669,1.720,1.855,2.059,2.182,2.239},
  {1.054,1.052,1.136,1.190,1.203,1.256,1.300,1.339,1.498,1.528,1.569,1.677,1.837,1.939,1.985},
  {1.057,1.053,1.114,1.133,1.122,1.155,1.180,1.195,1.301,1.319,1.342,1.410,1.512,1.579,1.609},
  {1.062,1.058,1.106,1.107,1.080,1.099,1.112,1.108,1.171,1.178,1.186,1.224,1.283,1.325,1.343},
  {1.069,1.065,1.106,1.099,1.065,1.077,1.082,1.068,1.105,1.106,1.102,1.121,1.153,1.178,1.188},
  {1.075,1.072,1.109,1.098,1.061,1.070,1.073,1.053,1.077,1.075,1.065,1.073,1.091,1.108,1.113},
  {1.090,1.087,1.119,1.103,1.063,1.068,1.066,1.040,1.048,1.040,1.022,1.014,1.010,1.014,1.013},
  {1.105,1.101,1.129,1.110,1.070,1.072,1.068,1.039,1.036,1.027,1.003,0.986,0.969,0.965,0.960},
  {1.111,1.108,1.132,1.113,1.073,1.074,1.069,1.039,1.033,1.022,0.997,0.976,0.954,0.947,0.939},
  {1.112,1.109,1.131,1.112,1.073,1.074,1.068,1.039,1.031,1.020,0.995,0.974,0.950,0.941,0.933},
  {1.108,1.105,1.124,1.105,1.070,1.070,1.064,1.037,1.028,1.017,0.993,0.972,0.947,0.938,0.930},
  {1.100,1.097,1.113,1.096,1.064,1.063,1.059,1.034,1.024,1.015,0.993,0.973,0.949,0.940,0.933},
  {1.093,1.090,1.104,1.089,1.059,1.059,1.054,1.031,1.022,1.013,0.993,0.974,0.952,0.944,0.936},
  {1.089,1.086,1.099,1.085,1.056,1.056,1.051,1.030,1.021,1.013,0.993,0.975,0.954,0.946,0.939},
}};

constexpr Excess positron_excess{{
  {2.589,3.904,7.970,9.714,17.97,24.83,23.26,22.33,33.91,32.14,29.51,38.19,49.71,59.25,56.38},
  {2.044,2.794,6.080,7.607,12.95,17.06,17.15,18.01,24.13,24.11,24.07,30.85,39.80,45.08,44.29},
  {1.658,2.079,4.442,5.747,8.628,10.84,11.52,12.86,15.71,16.30,17.19,21.76,27.96,30.36,30.50},
  {1.446,1.710,3.398,4.493,6.065,7.355,8.049,9.212,10.80,11.40,12.28,15.35,19.63,20.83,21.18},
  {1.347,1.543,2.872,3.815,4.849,5.767,6.375,7.336,8.507,9.015,9.766,12.07,15.36,16.15,16.51},
  {1.217,1.325,2.127,2.777,3.222,3.707,4.114,4.702,5.467,5.782,6.238,7.521,9.407,9.834,10.11},
  {1.144,1.202,1.672,2.079,2.275,2.546,2.792,3.117,3.692,3.868,4.112,4.812,5.863,6.166,6.354},
  {1.110,1.145,1.451,1.715,1.820,1.996,2.155,2.348,2.808,2.917,3.066,3.498,4.155,4.407,4.542},
  {1.097,1.122,1.357,1.553,1.624,1.759,1.880,2.015,2.407,2.490,2.602,2.926,3.417,3.641,3.752},
  {1.083,1.096,1.246,1.353,1.382,1.465,1.535,1.602,1.873,1.925,1.995,2.188,2.478,2.648,2.724},
  {1.080,1.089,1.194,1.253,1.259,1.311,1.353,1.385,1.564,1.596,1.641,1.763,1.944,2.064,2.116},
  {1.086,1.092,1.179,1.219,1.214,1.252,1.281,1.297,1.425,1.447,1.477,1.563,1.692,1.779,1.817},
  {1.092,1.098,1.178,1.211,1.202,1.234,1.258,1.268,1.374,1.391,1.414,1.484,1.589,1.661,1.692},
  {1.108,1.114,1.188,1.214,1.202,1.228,1.247,1.251,1.330,1.342,1.356,1.405,1.480,1.531,1.554},
  {1.123,1.130,1.201,1.225,1.214,1.238,1.254,1.256,1.324,1.332,1.342,1.382,1.441,1.482,1.499},
  {1.131,1.137,1.205,1.228,1.219,1.241,1.256,1.258,1.320,1.327,1.336,1.371,1.423,1.459,1.474},
  {1.131,1.138,1.203,1.225,1.217,1.237,1.252,1.254,1.312,1.320,1.328,1.361,1.409,1.442,1.456},
  {1.126,1.132,1.190,1.210,1.203,1.222,1.234,1.237,1.288,1.294,1.302,1.330,1.372,1.400,1.412},
  {1.117,1.122,1.173,1.191,1.184,1.201,1.212,1.214,1.258,1.264,1.270,1.294,1.330,1.354,1.364},
  {1.108,1.113,1.159,1.175,1.169,1.184,1.194,1.195,1.235,1.240,1.245,1.267,1.298,1.319,1.328},
  {1.103,1.108,1.151,1.166,1.160,1.174,1.183,1.185,1.221,1.226,1.231,1.251,1.280,1.299,1.307},
}};
// clang-format on

/// The cross section at the last of those energies in barns, and its slope in beta^2 from there.
constexpr ByElement fast_barns{0.2672, 0.5922, 2.653, 6.235, 11.69, 13.24, 16.12, 23.00,
                               35.13,  39.95,  50.85, 67.19, 91.15, 104.4, 113.1};
constexpr ByElement fast_slopes{120.70, 117.50, 105.00, 92.92, 79.23,  74.510, 68.29, 57.39,
                                41.97,  36.14,  24.53,  10.21, -7.855, -16.84, -22.30};

double beta_gamma_squared(double energy) {
  return energy * (energy + 2 * electron_mass) / square(electron_mass);
}

double screened_rutherford(int z, double energy) {
  double const momentum2 = beta_gamma_squared(energy);
  double const x = 4 * momentum2 / square(fine_structure * std::cbrt(z));
  return 2 * pi * square(electron_radius * z) * (std::log1p(x) - x / (1 + x)) /
         (beta_squared(energy) * momentum2);
}

/// Interpolates `value(column)` linearly in Z^2.
template <class Value>
double at_element(double z, Value value) {
  std::uint32_t const i = last_not_above(z, atomic_numbers.size() - 1,
                                         [](std::uint32_t j) { return atomic_numbers[j]; });
  double const low = square(atomic_numbers[i]);
  return interpolate(value(i), value(i + 1), (z * z - low) / (square(atomic_numbers[i + 1]) - low));
}

double slow_cross_section(int z, Species species, double energy) {
  Excess const& excess = species == Species::electron ? electron_excess : positron_excess;
  std::uint32_t const row =
      last_not_above(energy, energies.size() - 1, [](std::uint32_t j) { return energies[j]; });
  double const low = beta_squared(energies[row]);
  double const part = (beta_squared(energy) - low) / (beta_squared(energies[row + 1]) - low);
  return screened_rutherford(z, energy) / at_element(z, [&](std::uint32_t i) {
           return interpolate(excess[row][i], excess[row + 1][i], part);
         });
}

double fast_cross_section(int z, double energy) {
  double const gain = beta_squared(energy) - beta_squared(energies.back());
  double const nearest = clamp<double>(z, atomic_numbers.front(), atomic_numbers.back());
  double const barns = at_element(
      nearest, [&](std::uint32_t i) { return fast_barns[i] * (1 + fast_slopes[i] * gain); });
  return barns * units::barn * square(z / nearest) * beta_gamma_squared(energies.back()) /
         beta_gamma_squared(energy);
}

}  // namespace

double transport_cross_section(int z, Species species, double energy) {
  // Below this, where no particle is tracked, the extrapolation past lead turns negative.
  energy = max(energy, 400 * units::ev);
  double const sigma = energy <= energies.back() ? slow_cross_section(z, species, energy)
                                                 : fast_cross_section(z, energy);
  return sigma * (1 + 0.3 / (1 + std::sqrt(energy / units::kev)));
}

UrbanMedium make_urban_medium(Material const& material) {
  auto const z = static_cast<float>(mean_atomic_number(material));
  float const third = std::cbrt(z);
  float const width = polynomial(std::sqrt(third), 0.990395, -0.168386, 0.093286);
  float const positron = polynomial(z, 1.41125, -1.86427e-2, 1.84035e-4);
  return {
      .radiation_length = static_cast<float>(material.radiation_length),
      .reach = polynomial(std::sqrt(z), 9.6280e-1, -8.4848e-2, 4.3769e-3),
      .least_step = {0.87F * square(third), 0.7F * std::sqrt(z)},
      .elastic_linear = 27725 / (1 + 0.203F * z),
      .elastic_quadratic = 6152 / (1 + 0.111F * z),
      .width_constant = width * (1 - 8.7780e-2F / z),
      .width_log = width * (4.0780e-2F + 1.7315e-4F * z),
      .tail = {polynomial(third, 2.3785, -4.1981e-1, 6.3100e-2),
               polynomial(third, 4.7526e-1, 1.7694, -3.3885e-1),
               polynomial(third, 2.3683e-1, -1.8111, 3.2774e-1),
               polynomial(third, 1.7888e-2, 1.9659e-2, -2.6664e-3)},
      .positron_slow = positron * (0.994F - 4.08e-3F * z),
      .positron_rise = polynomial(1 / z, 7.16, 52.6, 365),
      .positron_fast = positron * (1 - 4.47e-3F * z),
      .positron_fastest = positron * 1.21e-3F * z,
  };
}

}  // namespace fluence::transport
