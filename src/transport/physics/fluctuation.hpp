#pragma once

#include "transport/physics/random.hpp"

/// Fluctuations of the continuous energy loss: Urban's model of an atom with one excited level and
/// a 1/E^2 ionisation spectrum (Lassila-Perini and Urban, Nucl. Instrum. Meth. A 362 (1995) 416),
/// with the constants of Geant4 11's G4UniversalFluctuation.
namespace fluence::transport {
namespace fluctuation {

inline constexpr float least_transfer = 10 * units::ev;
inline constexpr float ionisation_share = 0.56F;
inline constexpr float many = 8;  ///< more collisions than this are summed as a normal variate

/// A normal variate, cut symmetrically so that it is positive and keeps its mean.
FLUENCE_FUNCTION float sample_sum(float mean, float variance, Rng& rng) {
  float const width = std::sqrt(variance);
  if (mean < 0.25F * width) return 2 * mean * rng.fraction();
  while (true) {
    float const deviation = width * rng.normal();
    if (std::fabs(deviation) <= mean) return mean + deviation;
  }
}

FLUENCE_FUNCTION float sample_excitations(float mean, float excitation, Rng& rng) {
  // Fewer collisions with a raised level give the measured width.
  float const level = excitation * (0.1F + 3.9F * std::sqrt(min(mean / (42 * excitation), 1.0F)));
  if (mean > many * level) return sample_sum(mean, mean * level, rng);
  int const count = rng.poisson(mean / level);
  return count > 0 ? (count + 1 - 2 * rng.fraction()) * level : 0;
}

FLUENCE_FUNCTION float sample_ionisations(float mean, float cut, Rng& rng) {
  float const span = cut / least_transfer;
  float count = mean * (span - 1) / (cut * single::log(span));
  float lowest = least_transfer;
  float loss = 0;
  if (count > many) {  // sum the softest collisions, which leaves fewer than `many`
    float const ratio = span * (many + count) / (span * many + count);
    float const hard = many * count / (many + count);
    float const soft = count - hard;
    float const each = ratio * single::log(ratio) / (ratio - 1);
    loss = sample_sum(soft * each * lowest, soft * max(ratio - each * each, 0.0F) * square(lowest),
                      rng);
    count = hard;
    lowest *= ratio;
  }
  // In order of falling energy, the collisions are a Poisson process in 1/E. So one random number
  // gives each energy, and the last of them gives their count too.
  float const least = lowest / cut;
  float const spacing = (1 - least) / count;
  float place = least + spacing * rng.exponential();
  while (place < 1) {
    loss += lowest / place;
    place = multiply_add(-spacing, single::log(rng.fraction()), place);
  }
  return loss;
}

}  // namespace fluctuation

/// The loss in a step, given its `mean`, the greatest transfer `cut` that counts as continuous, and
/// the material's mean `excitation` energy.
FLUENCE_FUNCTION float sample_energy_loss(float mean, float cut, float excitation, Rng& rng) {
  using namespace fluctuation;
  constexpr float small_cut = 0.5 * units::kev;
  if (mean < least_transfer || cut <= least_transfer) return mean;
  float const widening = min(1 + small_cut / cut, 1.5F);
  mean /= widening;
  bool const excites = cut > excitation;
  float const excited =
      excites ? sample_excitations((1 - ionisation_share) * mean, excitation, rng) : 0;
  return widening *
         (excited + sample_ionisations(excites ? ionisation_share * mean : mean, cut, rng));
}

}  // namespace fluence::transport
