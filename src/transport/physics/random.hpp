#pragma once

#include <cstdint>

#include "core/units.hpp"
#include "core/vec3.hpp"

#define R123_CUDA_DEVICE FLUENCE_HOST_DEVICE
#define R123_USE_SSE 0
#include <Random123/philox.h>

namespace fluence::transport {

/// Names one action on one track, whichever slot, rank or step it happens in.
struct RandomKey {
  std::uint64_t seed = 0;
  std::uint64_t primary = 0;  ///< the index of the track's primary; under 2^40
  std::uint64_t track = 0;    ///< 0 for a primary, and drawn by its parent for a secondary
  std::uint32_t action = 0;   ///< how many times the track has needed random numbers before
};

/// The random numbers of one action. The counter-based Philox4x32-10 (Salmon et al., SC11) turns
/// the key into a state, from which xoshiro128++ (Blackman and Vigna, 2021) draws the few numbers
/// that an action needs. So no generator is stored, and threads never diverge to refill one.
class Rng {
 public:
  FLUENCE_FUNCTION explicit Rng(RandomKey const& key)
      : state_(philox4x32_R(10, {{low(key.track), high(key.track), low(key.primary), key.action}},
                            {{low(key.seed), high(key.seed) ^ high(key.primary) << 24}})) {}

  FLUENCE_FUNCTION std::uint32_t bits() {
    auto& [a, b, c, d] = state_.v;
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

  FLUENCE_FUNCTION std::uint64_t identifier() {
    std::uint64_t const first = bits();
    return first << 32 | bits();
  }

  /// With a mean of 1.
  FLUENCE_FUNCTION double exponential() { return -std::log(uniform()); }

  /// With a mean of 0 and a variance of 1, by the Box-Muller transform.
  FLUENCE_FUNCTION double normal() {
    double const radius = std::sqrt(2 * exponential());
    return radius * std::cos(angle());
  }

  /// For small means: the time taken grows with the mean.
  FLUENCE_FUNCTION int poisson(double mean) {
    double const floor = std::exp(-mean);
    int count = 0;
    for (double product = uniform(); product > floor; product *= uniform()) ++count;
    return count;
  }

  FLUENCE_FUNCTION double angle() { return 2 * pi * uniform(); }

 private:
  FLUENCE_FUNCTION static std::uint32_t low(std::uint64_t x) { return x; }
  FLUENCE_FUNCTION static std::uint32_t high(std::uint64_t x) { return x >> 32; }

  FLUENCE_FUNCTION static std::uint32_t rotate(std::uint32_t x, int k) {
    return x << k | x >> (32 - k);
  }

  philox4x32_ctr_t state_;
};

/// Turns a direction by a polar angle, at an azimuth about it. The angle is given as its versine,
/// 1 - cos(theta), which keeps the tiny angles of high energies accurate.
FLUENCE_FUNCTION Vec3 deflect(Vec3 direction, double versine, double azimuth) {
  double const sine = std::sqrt(max(versine * (2 - versine), 0.0));
  return from_frame_of(direction,
                       {sine * std::cos(azimuth), sine * std::sin(azimuth), 1 - versine});
}

FLUENCE_FUNCTION Vec3 sample_isotropic(Rng& rng) {
  double const versine = 2 * rng.uniform();
  return deflect({0, 0, 1}, versine, rng.angle());
}

}  // namespace fluence::transport
