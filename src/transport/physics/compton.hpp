#pragma once

#include "transport/physics/process.hpp"

/// Compton scattering off a free electron at rest (Klein and Nishina, 1929).
namespace fluence::transport {

/// The cross section per atom: Geant4's fit to evaluated data, which allows for binding.
inline double compton_cross_section(int z, double energy) {
  auto const fit = [z](double e) {
    double const x = e / electron_mass;
    double const p1 = polynomial(z, 2.7965e-1, 1.9756e-5, -3.9178e-7);
    double const p2 = polynomial(z, -1.8300e-1, -1.0205e-2, 6.8241e-5);
    double const p3 = polynomial(z, 6.7527, -7.3913e-2, 6.0480e-5);
    double const p4 = polynomial(z, -1.9798e+1, 2.7079e-2, 3.0274e-4);
    return z * units::barn *
           (p1 * std::log1p(2 * x) / x +
            polynomial(x, p2, p3, p4) / polynomial(x, 1, 20, 230, 440));
  };
  double const joint = (z == 1 ? 40 : 15) * units::kev;
  if (energy >= joint) return fit(energy);
  // Below the fit, a parabola in log-log that starts with the fit's slope.
  double const slope = (fit(joint + units::kev) / fit(joint) - 1) * joint / units::kev;
  double const bend = z == 1 ? 0.150 : 0.375 - 0.0556 * std::log(z);
  double const y = std::log(energy / joint);
  return fit(joint) * std::exp(y * (slope - bend * y));
}

struct FreeScattering {
  double kept;  ///< the fraction f of the photon's energy
  double versine;
};

/// The fraction f has the density
/// (1/f + f) (1 - f sin^2(theta) / (1 + f^2)), sampled as by Butcher and Messel (1960).
FLUENCE_FUNCTION FreeScattering sample_klein_nishina(double energy, Rng& rng) {
  // It samples the shift 1/f - 1, which single precision resolves at every energy.
  double const k = energy * (1 / electron_mass);
  auto const widest = static_cast<float>(2 * k);
  float const inverse_weight = single::log1p(widest);
  float const linear_weight = 0.5F * widest / (1 + widest) * (2 + widest) / (1 + widest);
  while (true) {
    bool const inverse = rng.fraction() * (inverse_weight + linear_weight) < inverse_weight;
    float const u = rng.fraction();
    float const fall = min(2 * linear_weight * u, 1.0F);  // of the square of f
    float const root = std::sqrt(1 - fall);
    float const shift =
        min(inverse ? single::expm1(inverse_weight * u) : fall / (root * (1 + root)), widest);
    float const f = 1 / (1 + shift);
    float const versine = min(2 * shift / widest, 2.0F);
    if (rng.fraction() * (1 + f * f) >= f * versine * (2 - versine)) {
      return {1 / (1 + k * versine), versine};
    }
  }
}

struct Compton : ProcessDefaults {
  static constexpr char const* name = "compton";
  static constexpr SpeciesSet acts_on = species_set(Species::photon);
  static constexpr int geant4_subtype = 13;

  static double cross_section(Material const& /*material*/, Constituent const& element,
                              double energy) {
    return compton_cross_section(element.z, energy);
  }

  template <class Products>
  FLUENCE_FUNCTION static void interact(Particle& photon, Target const& /*target*/, Rng& rng,
                                        Products& products) {
    auto const [kept, versine] = sample_klein_nishina(photon.energy, rng);
    Particle const scattered{deflect(photon.direction, versine, rng.angle()), kept * photon.energy,
                             Species::photon};
    products.emit(
        {recoil_direction(photon, scattered), photon.energy - scattered.energy, Species::electron});
    photon = scattered;
  }
};

}  // namespace fluence::transport
