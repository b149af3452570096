#pragma once

#include <cstdint>

#include "core/single.hpp"
#include "core/units.hpp"
#include "core/vec3.hpp"
#include "transport/physics/philox.hpp"

namespace fluence::transport {

/// Names one action on one track, whichever slot, rank or step it happens in.
struct RandomKey {
  std::uint64_t seed = 0;
  std::uint64_t primary = 0;  ///< the index of the track's primary; under 2^40
  std::uint64_t track = 0;    ///< 0 for a primary, and drawn by its parent for a secondary
  std::uint32_t action = 0;   ///< how many times the track has needed random numbers before
};

/// The random numbers of one action. The counter-based Philox4x32-10 turns the key into a state,
/// from which xoshiro128++ (Blackman and Vigna, 2021) draws the few numbers that an action needs.
/// So no generator is stored, and threads never diverge to refill one.
class Rng {
 public:
  FLUENCE_FUNCTION explicit Rng(RandomKey const& key)
      : state_(philox({low(key.track), high(key.track), low(key.primary), key.action},
                      low(key.seed), high(key.seed) ^ high(key.primary) << 24)) {}

  FLUENCE_FUNCTION std::uint32_t bits() {
    auto& [a, b, c, d] = state_;
    std::uint32_t const result = rotate(a + d, 7) + a;
    std::uint32_t const shifted = b << 9;
    c ^= a;
    d ^= b;
    b ^= c;
    a ^= d;
    c ^= shifted;
    d = rotate(d, 11);
    return result;
  }

  /// Uniform between 0 and 1, and never either.
  FLUENCE_FUNCTION double uniform() { return (bits() + 0.5) * 0x1p-32; }

  /// The same in single precision. Near 0 it keeps all 32 bits, so put rare outcomes there.
  FLUENCE_FUNCTION float fraction() { return fraction_of(bits()); }

  FLUENCE_FUNCTION std::uint64_t identifier() {
    std::uint64_t const first = bits();
    return first << 32 | bits();
  }

  /// With a mean of 1. Very short paths and very long ones both have the resolution of 32 bits.
  FLUENCE_FUNCTION float exponential() {
    std::uint32_t const word = bits();
    float const u = fraction_of(word);
    float const series = u * polynomial(u, 1, 1 / 2., 1 / 3., 1 / 4.);
    return word < 1U << 27 ? series : -single::log(fraction_of(~word));
  }

  /// With a mean of 0 and a variance of 1, by the Box-Muller transform.
  FLUENCE_FUNCTION float normal() {
    float const radius = std::sqrt(2 * exponential());
    return radius * single::cos(angle());
  }

  /// For means up to about 15: the time taken grows with the mean.
  FLUENCE_FUNCTION int poisson(float mean) {
    // What is left of the upper tail is known only to rounding, so a vanishing term ends it too.
    float const level = fraction();
    float tail = -single::expm1(-mean);
    float term = single::exp(-mean);
    float count = 0;  // which spares a conversion in each turn
    while (level < tail && term > 1e-8F) {
      term *= mean / ++count;
      tail -= term;
    }
    return static_cast<int>(count);
  }

  /// Between -pi and pi.
  FLUENCE_FUNCTION float angle() { return static_cast<std::int32_t>(bits()) * float{pi * 0x1p-31}; }

 private:
  FLUENCE_FUNCTION static float fraction_of(std::uint32_t word) {
    return min(multiply_add<float>(word, 0x1p-32F, 0x1p-33F), 1 - 0x1p-24F);
  }

  FLUENCE_FUNCTION static std::uint32_t low(std::uint64_t x) { return x; }
  FLUENCE_FUNCTION static std::uint32_t high(std::uint64_t x) { return x >> 32; }

  FLUENCE_FUNCTION static std::uint32_t rotate(std::uint32_t x, int k) {
    return x << k | x >> (32 - k);
  }

  FourWords state_;
};

/// The factor that brings a length to 1, given its square, which is within 1e-5 of that already.
FLUENCE_FUNCTION double renormalising(double squared) {
  return polynomial(squared - 1, 1, -1 / 2., 3 / 8.);
}

/// Turns a direction by a polar angle, at an azimuth about it. The angle is given as its versine,
/// 1 - cos(theta), which keeps the tiny angles of high energies accurate.
FLUENCE_FUNCTION Vec3 deflect(Vec3 direction, double versine, float azimuth) {
  double const x = single::cos(azimuth);
  double const y = single::sin(azimuth);
  double const sine = std::sqrt(max(versine * (2 - versine), 0.0)) * renormalising(x * x + y * y);
  return from_frame_of(direction, {sine * x, sine * y, 1 - versine});
}

FLUENCE_FUNCTION Vec3 sample_isotropic(Rng& rng) {
  double const versine = 2 * rng.uniform();
  return deflect({0, 0, 1}, versine, rng.angle());
}

}  // namespace fluence::transport
