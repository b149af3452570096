#pragma once

#include "transport/physics/process.hpp"
#include "transport/physics/quadrature.hpp"
#include "transport/physics/tsai.hpp"

/// Bremsstrahlung. Photons above a cut are emitted one by one; those below it are a continuous
/// loss.
namespace fluence::transport {

template <class Spectrum>
Rates radiation_rates(Spectrum const& spectrum, RadiatingMedium const& medium, double energy,
                      double cut) {
  double const dielectric = medium.dielectric_scale(energy);
  auto const intensity = [&](double k) {
    double sum = 0;
    for (Radiator const& radiator : medium.radiators)
      sum += radiator.density * spectrum(radiator, k);
    return sum / (1 + dielectric / (k * k));
  };
  double const soft = min(cut, energy);
  Rates rates;
  rates.loss =
      integrate(intensity, 0, soft, 3 + static_cast<int>(20 * soft / (energy + electron_mass)));
  if (cut < energy) {
    double const range = std::log(energy / cut);
    rates.cross_section = integrate([&](double x) { return intensity(cut * std::exp(x)); }, 0,
                                    range, 4 + static_cast<int>(0.45 * range));
  }
  return rates;
}

/// The energy of a photon above `cut`, or 0 if there can be none. The element and the energy are
/// proposed and accepted together, so choosing the element needs no table.
template <class Spectrum>
FLUENCE_FUNCTION double sample_radiation(Spectrum const& spectrum, RadiatingMedium const& medium,
                                         double energy, double cut, Rng& rng) {
  // Only a positron whose cross section has all but vanished can use these up.
  constexpr int most_attempts = 1000;
  double total = 0;
  for (Radiator const& each : medium.radiators) total += each.density * spectrum.bound(each);
  if (total <= 0) return 0;

  double const dielectric = medium.dielectric_scale(energy);
  double const base = square(cut) + dielectric;
  float const log_range = single::log1p(static_cast<float>((energy - cut) * (energy + cut) / base));
  for (int attempt = 0; attempt < most_attempts; ++attempt) {
    // Once the element is found, what is left of `level` is uniform below its bound.
    double level = total * rng.uniform();
    Radiator const* radiator = medium.radiators.begin();
    for (; radiator + 1 != medium.radiators.end(); ++radiator) {
      double const weight = radiator->density * spectrum.bound(*radiator);
      if (level < weight) break;
      level -= weight;
    }
    double const excess = base * single::expm1(log_range * rng.fraction());
    double const k = min(std::sqrt(square(cut) + excess), energy);
    if (level <= radiator->density * spectrum(*radiator, k)) return k;
  }
  return 0;
}

/// The bremsstrahlung of one species in one medium, at any energy.
class Radiation {
 public:
  Radiation(MatterView const& matter, Medium const& medium, Species species);

  /// From whichever of the two models holds.
  Rates modelled(double energy) const;

  /// The same, with the step between the models spread over the energies above it.
  Rates joined(double energy) const;

 private:
  static constexpr double joint = relativistic_bremsstrahlung_energy;

  SeltzerBergerTables tables_;
  RadiatingMedium medium_;
  double cut_;
  Species species_;
  Rates step_;
};

struct Bremsstrahlung : ProcessDefaults {
  static constexpr char const* name = "bremsstrahlung";
  static constexpr SpeciesSet acts_on = species_set(Species::electron, Species::positron);
  static constexpr int geant4_subtype = 3;

  static RateFunction rates(SlowingProblem const& problem) {
    Radiation const radiation(problem.matter, problem.medium, problem.species);
    return [radiation](double energy) { return radiation.joined(energy); };
  }

  /// Or 0 if there is no photon.
  FLUENCE_FUNCTION static double sample_photon_energy(Particle const& incident,
                                                      Target const& target, Rng& rng) {
    RadiatingMedium const medium = target.matter.radiating(target.medium);
    SeltzerBergerTables const& tables = target.matter.seltzer_berger;
    double const cut = target.medium.photon_cut;
    double const energy = incident.energy;
    if (energy <= cut) return 0;
    return energy > relativistic_bremsstrahlung_energy
               ? sample_radiation(RelativisticSpectrum(medium, energy), medium, energy, cut, rng)
               : sample_radiation(TabulatedSpectrum(tables, incident.species, energy, cut), medium,
                                  energy, cut, rng);
  }

  template <class Products>
  FLUENCE_FUNCTION static void interact(Particle& incident, Target const& target, Rng& rng,
                                        Products& products) {
    double const energy = incident.energy;
    double const k = sample_photon_energy(incident, target, rng);
    if (k == 0) return;
    double const versine = sample_tsai_versine(energy, rng);
    Particle const photon{deflect(incident.direction, versine, rng.angle()), k, Species::photon};
    incident = {recoil_direction(incident, photon), energy - k, incident.species};
    products.emit(photon);
  }
};

}  // namespace fluence::transport
