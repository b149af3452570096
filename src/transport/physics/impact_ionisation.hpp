#pragma once

#include "transport/physics/ionisation.hpp"
#include "transport/physics/relaxation.hpp"

/// Ionisation, with the X-rays that follow when an inner shell is ionised.
///
/// The stopping power already has the energy that inner shells take, and the delta rays and the
/// fluctuations describe how it is lost. Only the part that leaves as X-rays is not left along the
/// track. So each X-ray of the cascades is a collision of its own, which takes just the photon's
/// energy, and the continuous loss is less by the mean of that.
namespace fluence::transport {

/// The cross section per atom for ionising a shell: Bote, Salvat, Jablonski and Powell, At. Data
/// Nucl. Data Tables 95 (2009) 871. Those are for electrons, and serve for positrons too. The
/// medium's polarisation ends their relativistic rise (Fermi, Phys. Rev. 57 (1940) 485).
FLUENCE_FUNCTION double shell_ionisation_cross_section(Shell const& shell, double energy,
                                                       double electron_density) {
  constexpr double bohr_radius = electron_radius / square(fine_structure);
  constexpr double unit = 4 * pi * square(bohr_radius);
  auto const& [a, scale, b, g] = shell.impact;
  double const u = energy / shell.binding;
  if (u <= 1) return 0;
  if (u <= 16) {
    double const x = 1 / (1 + u);
    return unit * (u - 1) * square((a[0] + a[1] * u + x * polynomial(x * x, a[2], a[3], a[4])) / u);
  }
  double const gamma = 1 + energy / electron_mass;
  double const beta2 = beta_squared(energy);
  double const momentum = gamma * std::sqrt(beta2);
  double const plasma2 = 4 * pi * electron_radius * square(hbar_c) * electron_density;
  double const rise = -std::log(1 / square(momentum) + plasma2 / square(shell.binding));
  return unit * scale / beta2 * u / (u + b) *
         ((rise - beta2) * (1 + g[0] / momentum) + g[1] + g[2] / std::sqrt(gamma) +
          g[3] / momentum);
}

/// Calls `visit(shell, vacancies)` for each shell whose X-rays can be above a medium's cut, with
/// the vacancies that a particle makes there in each cm.
template <class Visit>
FLUENCE_FUNCTION void for_each_ionised_shell(MatterView const& matter, Medium const& medium,
                                             double energy, Visit visit) {
  for (Radiator const& element : medium.radiators.of(matter.radiators)) {
    for (Shell const& shell : matter.atoms.of(element)) {
      if (shell.binding <= medium.photon_cut || shell.cascade_lines.count == 0) break;
      if (shell.binding >= energy) continue;
      visit(shell, element.density *
                       shell_ionisation_cross_section(shell, energy, medium.electron_density));
    }
  }
}

/// The X-rays in each cm, and the energy of those that are above the cut.
inline Rates x_ray_rates(MatterView const& matter, Medium const& medium, double energy) {
  Rates rates;
  for_each_ionised_shell(matter, medium, energy, [&](Shell const& shell, double vacancies) {
    rates.cross_section += vacancies * shell.photon_yield;
    for (Transition const& line : shell.cascade_lines.of(matter.atoms.transitions)) {
      if (line.energy > medium.photon_cut) rates.loss += vacancies * line.probability * line.energy;
    }
  });
  return rates;
}

/// The shell whose ionisation gives this collision's X-ray, or null if it makes a delta ray.
FLUENCE_FUNCTION Shell const* sample_ionised_shell(Particle const& incident, Target const& target,
                                                   Rng& rng) {
  Medium const& medium = target.medium;
  double x_rays = 0;
  for_each_ionised_shell(
      target.matter, medium, incident.energy,
      [&](Shell const& shell, double vacancies) { x_rays += vacancies * shell.photon_yield; });
  if (x_rays == 0) return nullptr;
  double const delta_rays =
      medium.electron_density *
      CollisionSpectrum(incident.species, incident.energy).cross_section(medium.electron_cut);
  double level = (x_rays + delta_rays) * rng.uniform();
  if (level >= x_rays) return nullptr;
  Shell const* chosen = nullptr;
  for_each_ionised_shell(target.matter, medium, incident.energy,
                         [&](Shell const& shell, double vacancies) {
                           if (level >= 0) chosen = &shell;
                           level -= vacancies * shell.photon_yield;
                         });
  return chosen;
}

struct ImpactIonisation : ElectronIonisation {
  static RateFunction rates(SlowingProblem const& problem) {
    return [collisions = ElectronIonisation::rates(problem), &matter = problem.matter,
            &medium = problem.medium](double energy) {
      Rates const free = collisions(energy);
      Rates const x_rays = x_ray_rates(matter, medium, energy);
      return Rates{free.cross_section + x_rays.cross_section, free.loss - x_rays.loss};
    };
  }

  template <class Products>
  FLUENCE_FUNCTION static void interact(Particle& incident, Target const& target, Rng& rng,
                                        Products& products) {
    Shell const* const shell = sample_ionised_shell(incident, target, rng);
    if (shell == nullptr) return ElectronIonisation::interact(incident, target, rng, products);
    Transition const* const line =
        find_transition(shell->cascade_lines.of(target.matter.atoms.transitions),
                        shell->photon_yield * rng.fraction());
    if (line == nullptr || line->energy <= target.medium.photon_cut) return;
    double const energy = min(line->energy, shell->binding);  // the data are rounded
    incident.energy -= energy;
    products.emit({sample_isotropic(rng), energy, Species::photon});
  }
};

}  // namespace fluence::transport
