#pragma once

#include "transport/physics/lpm.hpp"
#include "transport/physics/process.hpp"
#include "transport/physics/quadrature.hpp"
#include "transport/physics/tsai.hpp"

/// Pair production: the Bethe-Heitler cross section with screening, the Coulomb correction and the
/// LPM effect, as in the Geant4 Physics Reference Manual.
namespace fluence::transport {

/// The spectrum of the share x <= 1/2 of the photon's energy that the slower lepton takes, rest
/// mass included.
class PairSpectrum {
 public:
  FLUENCE_FUNCTION PairSpectrum(Atom const& atom, double radiation_length, double energy)
      : atom_(atom),
        energy_(energy),
        screening_(136 * electron_mass / (atom.cube_root_z * energy)),
        offset_(4 * (atom.log_z / 3 + (energy > 50 * units::mev ? atom.coulomb : 0))),
        lpm_ratio_(lpm_energy(radiation_length) / energy) {}

  /// Below this share, either the lepton cannot exist or the formula is negative.
  FLUENCE_FUNCTION double least_share() const {
    double const vanishing = std::exp((21.019 - offset_) / 4.145) - 0.958;
    return max(electron_mass / energy_,
               0.5 - 0.5 * std::sqrt(max(1 - 4 * screening_ / vanishing, 0.0)));
  }

  /// dsigma/dx, in units of alpha r_e^2 Z^2.
  FLUENCE_FUNCTION double operator()(double x) const {
    double const product = x * (1 - x);
    auto const [first, second] = screening_functions(screening_ / product);
    Suppression lpm;
    if (energy_ > 100 * units::gev) {
      double const s_prime = std::sqrt(0.125 * lpm_ratio_ / product);
      double const xi = lpm_xi(atom_, s_prime);
      lpm = lpm_suppression(s_prime / std::sqrt(xi), xi);
    }
    return max(
        ((1 - 2 * product) * (2 * lpm.phi + lpm.g) * first + 2 * product * lpm.g * second) / 3,
        0.0);
  }

  FLUENCE_FUNCTION double bound() const { return screening_functions(4 * screening_).first; }

 private:
  struct Screening {
    double first;
    double second;
  };

  /// Butcher and Messel's Phi_1 and Phi_2, less the terms in Z.
  FLUENCE_FUNCTION Screening screening_functions(double delta) const {
    if (delta <= 1.4) {
      return {polynomial(delta, 20.806, -3.190, 0.5710) - offset_,
              polynomial(delta, 20.234, -2.126, 0.0903) - offset_};
    }
    double const both = 21.019 - 4.145 * std::log(delta + 0.958) - offset_;
    return {both, both};
  }

  Atom atom_;
  double energy_;
  double screening_;
  double offset_;
  double lpm_ratio_;
};

/// The cross section per atom, in the fields of the nucleus and of the electrons.
inline double pair_cross_section(Atom const& atom, double radiation_length, double energy) {
  double const z = atom.z;
  if (energy <= 2 * electron_mass) return 0;
  if (energy >= 30 * units::gev) {
    PairSpectrum const spectrum(atom, radiation_length, energy);
    double const on_electrons = atom.inelastic_log / (atom.elastic_log - atom.coulomb);
    return fine_structure * square(electron_radius) * z * (z + on_electrons) * 2 *
           integrate(spectrum, spectrum.least_share(), 0.5, 2);
  }
  // Geant4's fit to the data of Hubbell, Gimm and Overbo (1980), and a parabola to the threshold.
  constexpr double joint = 1.5 * units::mev;
  double const x = std::log(max(energy, joint) / electron_mass);
  double const f1 = polynomial(x, 8.7842e2, -1.9625e3, 1.2949e3, -2.0028e2, 1.2575e1, -2.8333e-1);
  double const f2 = polynomial(x, -1.0342e1, 1.7692e1, -8.2381, 1.3063, -9.0815e-2, 2.3586e-3);
  double const f3 = polynomial(x, -4.5263e2, 1.1161e3, -8.6749e2, 2.1773e2, -2.0467e1, 6.5372e-1);
  double const onset = min((energy - 2 * electron_mass) / (joint - 2 * electron_mass), 1.0);
  return max(1e-6 * units::barn * (z + 1) * polynomial(z, f3, f1, f2) * square(onset), 0.0);
}

FLUENCE_FUNCTION double sample_pair_share(Atom const& atom, double radiation_length, double energy,
                                          Rng& rng) {
  // Near the threshold the screened formula fails, and the spectrum is taken to be flat.
  if (energy < 2 * units::mev) return interpolate(electron_mass / energy, 0.5, rng.uniform());
  PairSpectrum const spectrum(atom, radiation_length, energy);
  double const least = spectrum.least_share();
  double const bound = spectrum.bound();
  while (true) {
    double const share = interpolate(least, 0.5, rng.uniform());
    if (bound * rng.uniform() <= spectrum(share)) return share;
  }
}

struct PairProduction : ProcessDefaults {
  static constexpr char const* name = "pair_production";
  static constexpr SpeciesSet acts_on = species_set(Species::photon);
  static constexpr bool absorbs = true;
  static constexpr std::uint32_t most_products = 2;
  static constexpr bool picks_element = true;
  static constexpr int geant4_subtype = 14;

  static double cross_section(Material const& material, Constituent const& element, double energy) {
    return pair_cross_section(make_atom(element.z), material.radiation_length, energy);
  }

  template <class Products>
  FLUENCE_FUNCTION static void interact(Particle& photon, Target const& target, Rng& rng,
                                        Products& products) {
    double const share =
        sample_pair_share(target.element->atom, target.medium.radiation_length, photon.energy, rng);
    double const kinetic = photon.energy - 2 * electron_mass;
    double const slower = clamp(share * photon.energy - electron_mass, 0.0, kinetic);
    double const electron = rng.uniform() < 0.5 ? slower : kinetic - slower;
    float const azimuth = rng.angle();
    auto const lepton = [&](Species species, double energy, float turn) {
      return Particle{deflect(photon.direction, sample_tsai_versine(energy, rng), azimuth + turn),
                      energy, species};
    };
    Particle const negative = lepton(Species::electron, electron, 0);
    products.emit(lepton(Species::positron, kinetic - electron, float{pi}));
    products.emit(negative);
  }
};

}  // namespace fluence::transport
