#pragma once

#include <algorithm>
#include <cmath>
#include <vector>

namespace hydro {

/// The gas's energies are in g cm^2/ns^2, and Fluence's in GJ.
inline constexpr double gigajoule = 0.01;

inline constexpr double adiabatic_index = 5.0 / 3;
inline constexpr double specific_heat = 0.22180 * gigajoule;  ///< for each g and keV

inline double sound_speed(double temperature) {
  return std::sqrt(adiabatic_index * (adiabatic_index - 1) * specific_heat * temperature);
}

/// A column of ideal gas of 1 cm^2, on a staggered Lagrangian mesh: zone i keeps its mass, and lies
/// between the nodes i and i + 1. The two end nodes are pistons, which keep their velocities.
struct Gas {
  Gas(std::size_t zones, double length, double start_density, double start_temperature)
      : position(zones + 1),
        velocity(zones + 1),
        mass(zones, start_density * length / zones),
        energy(zones, mass[0] * specific_heat * start_temperature) {
    for (std::size_t i = 0; i <= zones; ++i) position[i] = length * i / zones;
  }

  std::size_t zones() const { return mass.size(); }
  double volume(std::size_t i) const { return position[i + 1] - position[i]; }
  double density(std::size_t i) const { return mass[i] / volume(i); }
  double temperature(std::size_t i) const { return energy[i] / (mass[i] * specific_heat); }

  /// Von Neumann and Richtmyer's, with a linear term. It spreads a shock over a few zones.
  double viscous_pressure(std::size_t i) const {
    double const closing = std::max(velocity[i] - velocity[i + 1], 0.0);
    return density(i) * closing * (closing + 0.25 * sound_speed(temperature(i)));
  }

  /// By the Courant condition.
  double longest_step() const {
    double step = HUGE_VAL;
    for (std::size_t i = 0; i < zones(); ++i) {
      double const speed =
          sound_speed(temperature(i)) + 2 * std::abs(velocity[i + 1] - velocity[i]);
      step = std::min(step, 0.6 * volume(i) / speed);
    }
    return step;
  }

  /// Moves the nodes by the pressures predicted for the middle of the step. That conserves energy.
  void advance(double step) {
    std::vector<double> pressure(zones());
    for (std::size_t i = 0; i < zones(); ++i) {
      double const viscous = viscous_pressure(i);
      double const growth = step / 2 * (velocity[i + 1] - velocity[i]);
      double const work = ((adiabatic_index - 1) * energy[i] / volume(i) + viscous) * growth;
      pressure[i] = (adiabatic_index - 1) * (energy[i] - work) / (volume(i) + growth) + viscous;
    }
    std::vector<double> mean_velocity = velocity;
    for (std::size_t i = 1; i < zones(); ++i) {
      velocity[i] += step * (pressure[i - 1] - pressure[i]) / node_mass(i);
      mean_velocity[i] = (mean_velocity[i] + velocity[i]) / 2;
    }
    for (std::size_t i = 0; i <= zones(); ++i) position[i] += step * mean_velocity[i];
    for (std::size_t i = 0; i < zones(); ++i) {
      energy[i] -= pressure[i] * step * (mean_velocity[i + 1] - mean_velocity[i]);
    }
  }

  /// Shares some momentum between the nodes of a zone.
  void push(std::size_t i, double momentum) {
    for (std::size_t const node : {i, i + 1}) {
      if (node > 0 && node < zones()) velocity[node] += momentum / 2 / node_mass(node);
    }
  }

  double node_mass(std::size_t node) const { return (mass[node - 1] + mass[node]) / 2; }

  std::vector<double> position;  ///< cm, of each node
  std::vector<double> velocity;  ///< cm/ns
  std::vector<double> mass;      ///< g, of each zone
  std::vector<double> energy;    ///< internal
};

}  // namespace hydro
