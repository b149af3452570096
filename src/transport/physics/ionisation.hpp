#pragma once

#include "transport/physics/process.hpp"

/// Collisions with atomic electrons: Moller scattering of electrons and Bhabha scattering of
/// positrons. Transfers above a cut make delta rays; those below it are a continuous loss.
namespace fluence::transport {

/// The spectrum of the share x of its kinetic energy that a particle gives to an electron.
class CollisionSpectrum {
 public:
  FLUENCE_FUNCTION CollisionSpectrum(Species species, double energy)
      : moller_(species == Species::electron), energy_(energy), beta2_(beta_squared(energy)) {
    double const gamma = 1 + energy / electron_mass;
    double const y = 1 / (gamma + 1);
    exchange_ = (2 * gamma - 1) / square(gamma);
    b1_ = 2 - y * y;
    b2_ = (1 - 2 * y) * (3 + y * y);
    b4_ = square(1 - 2 * y) * (1 - 2 * y);
    b3_ = b4_ + square(1 - 2 * y);
  }

  /// Of two electrons, the slower counts as the delta ray.
  FLUENCE_FUNCTION double greatest_share() const { return moller_ ? 0.5 : 1; }

  /// dsigma/dx relative to Rutherford's 1/x^2.
  FLUENCE_FUNCTION double operator()(double x) const {
    if (!moller_) return 1 + beta2_ * polynomial(x, 0, -b1_, b2_, -b3_, b4_);
    double const ratio = x / (1 - x);
    return 1 + square(ratio) + (1 - exchange_) * x * x - exchange_ * ratio;
  }

  FLUENCE_FUNCTION double bound() const { return moller_ ? max(1.0, (*this)(0.5)) : 1; }

  /// The cross section per electron for transfers above `cut`.
  FLUENCE_FUNCTION double cross_section(double cut) const {
    double const low = cut / energy_;
    if (low >= greatest_share()) return 0;
    auto const primitive = [&](double x) {
      return moller_
                 ? 1 / (1 - x) - 1 / x + (1 - exchange_) * x - exchange_ * std::log(x / (1 - x))
                 : beta2_ * (polynomial(x, 0, b2_, -b3_ / 2, b4_ / 3) - b1_ * std::log(x)) - 1 / x;
    };
    return 2 * pi * square(electron_radius) * electron_mass / (beta2_ * energy_) *
           (primitive(greatest_share()) - primitive(low));
  }

 private:
  bool moller_;
  double energy_;
  double beta2_;
  double exchange_;
  double b1_, b2_, b3_, b4_;
};

/// The mean atomic number of a material's atoms.
double mean_atomic_number(Material const& material);

/// The restricted stopping power of Berger and Seltzer (ICRU Report 37), in MeV/cm.
double ionisation_loss(Material const& material, Species species, double energy, double cut);

struct ElectronIonisation : ProcessDefaults {
  static constexpr char const* name = "ionisation";
  static constexpr SpeciesSet acts_on = species_set(Species::electron, Species::positron);
  static constexpr int geant4_subtype = 2;

  static RateFunction rates(SlowingProblem const& problem) {
    return [&material = problem.material, species = problem.species,
            cut = problem.medium.electron_cut](double energy) {
      return Rates{
          material.electron_density * CollisionSpectrum(species, energy).cross_section(cut),
          ionisation_loss(material, species, energy, cut)};
    };
  }

  template <class Products>
  FLUENCE_FUNCTION static void interact(Particle& incident, Target const& target, Rng& rng,
                                        Products& products) {
    CollisionSpectrum const spectrum(incident.species, incident.energy);
    double const low = target.medium.electron_cut / incident.energy;
    double const high = spectrum.greatest_share();
    if (low >= high) return;
    double const bound = spectrum.bound();
    double share = 0;
    do {
      share = low * high / (low + (high - low) * rng.uniform());
    } while (bound * rng.uniform() > spectrum(share));

    double const energy = share * incident.energy;
    double const cosine =
        std::sqrt(share * (incident.energy + 2 * electron_mass) / (energy + 2 * electron_mass));
    Particle const delta{deflect(incident.direction, 1 - cosine, rng.angle()), energy,
                         Species::electron};
    incident = {recoil_direction(incident, delta), incident.energy - energy, incident.species};
    products.emit(delta);
  }
};

}  // namespace fluence::transport
