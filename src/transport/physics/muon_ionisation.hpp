#pragma once

#include "transport/physics/process.hpp"

/// Collisions of muons with atomic electrons. Transfers above a cut make delta rays; those below it
/// are a continuous loss.
namespace fluence::transport {

/// The spectrum of the energy that a muon gives to a free electron: Bhabha's for spin 1/2, with the
/// photons that the electron radiates (Kelner, Kokoulin and Petrukhin, Phys. At. Nucl. 60 (1997)
/// 576).
class MuonCollisions {
 public:
  FLUENCE_FUNCTION explicit MuonCollisions(double energy)
      : total_(energy + muon_mass),
        momentum2_(energy * (energy + 2 * muon_mass)),
        greatest_(2 * electron_mass * momentum2_ /
                  (square(muon_mass) + electron_mass * (electron_mass + 2 * total_))) {}

  FLUENCE_FUNCTION double greatest_transfer() const { return greatest_; }
  FLUENCE_FUNCTION double momentum_squared() const { return momentum2_; }
  FLUENCE_FUNCTION double beta_squared() const { return momentum2_ / square(total_); }

  /// Rutherford's cross section for each electron is this over the square of the transfer.
  FLUENCE_FUNCTION double rutherford() const {
    return 2 * pi * square(electron_radius) * electron_mass / beta_squared();
  }

  /// The cross section relative to Rutherford's is `elastic * (1 + radiative)`.
  FLUENCE_FUNCTION double elastic(double transfer) const {
    return 1 - beta_squared() * transfer / greatest_ + 0.5 * square(transfer / total_);
  }

  FLUENCE_FUNCTION double radiative(double transfer) const {
    double const of_electron = std::log1p(2 * transfer / electron_mass);
    double const of_muon = std::log(4 * total_ * (total_ - transfer) / square(muon_mass));
    return fine_structure / (2 * pi) * of_electron * (of_muon - of_electron);
  }

  FLUENCE_FUNCTION double operator()(double transfer) const {
    return elastic(transfer) * (1 + radiative(transfer));
  }

  FLUENCE_FUNCTION double bound() const {
    return 1 + fine_structure / (2 * pi) * square(std::log(2 * total_ / muon_mass));
  }

 private:
  double total_;
  double momentum2_;
  double greatest_;
};

struct MuonIonisation : ProcessDefaults {
  static constexpr char const* name = "muon_ionisation";
  static constexpr SpeciesSet acts_on = muon_species;
  static constexpr int geant4_subtype = 2;

  static RateFunction rates(SlowingProblem const& problem);

  template <class Products>
  FLUENCE_FUNCTION static void interact(Particle& muon, Target const& target, Rng& rng,
                                        Products& products) {
    MuonCollisions const spectrum(muon.energy);
    double const low = target.medium.electron_cut;
    double const high = spectrum.greatest_transfer();
    if (low >= high) return;

    double const bound = spectrum.bound();
    double energy = 0;
    do {
      energy = low * high / (low + (high - low) * rng.uniform());
    } while (bound * rng.uniform() > spectrum(energy));

    double const cosine =
        std::sqrt(energy * (high + 2 * electron_mass) / (high * (energy + 2 * electron_mass)));
    Particle const delta{deflect(muon.direction, 1 - cosine, rng.angle()), energy,
                         Species::electron};
    muon = {recoil_direction(muon, delta), muon.energy - energy, muon.species};
    products.emit(delta);
  }
};

}  // namespace fluence::transport
