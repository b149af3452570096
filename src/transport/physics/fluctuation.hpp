#pragma once

#include "transport/physics/random.hpp"

/// Fluctuations of the continuous energy loss: Urban's model of an atom with one excited level and
/// a 1/E^2 ionisation spectrum (Lassila-Perini and Urban, Nucl. Instrum. Meth. A 362 (1995) 416),
/// with the constants of Geant4 11's G4UniversalFluctuation.
namespace fluence::transport {
namespace fluctuation {

inline constexpr double least_transfer = 10 * units::ev;
inline constexpr double ionisation_share = 0.56;
inline constexpr double many = 8;  ///< more collisions than this are summed as a normal variate

/// A normal variate, cut symmetrically so that it is positive and keeps its mean.
FLUENCE_FUNCTION double sample_sum(double mean, double variance, Rng& rng) {
  double const width = std::sqrt(variance);
  if (mean < 0.25 * width) return 2 * mean * rng.uniform();
  while (true) {
    double const deviation = width * rng.normal();
    if (std::fabs(deviation) <= mean) return mean + deviation;
  }
}

FLUENCE_FUNCTION double sample_excitations(double mean, double excitation, Rng& rng) {
  // Fewer collisions with a raised level give the measured width.
  double const level = excitation * (0.1 + 3.9 * std::sqrt(min(mean / (42 * excitation), 1.0)));
  if (mean > many * level) return sample_sum(mean, mean * level, rng);
  int const count = rng.poisson(mean / level);
  return count > 0 ? (count + 1 - 2 * rng.uniform()) * level : 0;
}

FLUENCE_FUNCTION double sample_ionisations(double mean, double cut, Rng& rng) {
  double const span = cut / least_transfer;
  double count = mean * (span - 1) / (cut * std::log(span));
  double lowest = least_transfer;
  double loss = 0;
  if (count > many) {  // sum the softest collisions, which leaves fewer than `many`
    double const ratio = span * (many + count) / (span * many + count);
    double const soft = square(count) / (many + count);
    double const each = ratio * std::log(ratio) / (ratio - 1);
    loss = sample_sum(soft * each * lowest, soft * max(ratio - each * each, 0.0) * square(lowest),
                      rng);
    count -= soft;
    lowest *= ratio;
  }
  double const width = 1 - lowest / cut;
  for (int left = rng.poisson(count); left > 0; --left)
    loss += lowest / (1 - width * rng.uniform());
  return loss;
}

}  // namespace fluctuation

/// The loss in a step, given its `mean`, the greatest transfer `cut` that counts as continuous, and
/// the material's mean `excitation` energy.
FLUENCE_FUNCTION double sample_energy_loss(double mean, double cut, double excitation, Rng& rng) {
  using namespace fluctuation;
  if (mean < least_transfer || cut <= least_transfer) return mean;
  double const widening = min(1 + 0.5 * units::kev / cut, 1.5);  // for small cuts
  mean /= widening;
  bool const excites = cut > excitation;
  double const excited =
      excites ? sample_excitations((1 - ionisation_share) * mean, excitation, rng) : 0;
  return widening *
         (excited + sample_ionisations(excites ? ionisation_share * mean : mean, cut, rng));
}

}  // namespace fluence::transport
