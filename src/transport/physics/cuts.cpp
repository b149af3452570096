#include "transport/physics/cuts.hpp"

#include "transport/physics/grid.hpp"

namespace fluence::transport {
namespace {

constexpr double greatest_cut = 10 * units::gev;

/// A rough cross section per atom for the processes that absorb a photon, Compton's included.
double rough_absorption(double z, double energy) {
  double const log_z = std::log(z);
  double const knee = 0.2 * units::mev;
  double const at_knee = polynomial(log_z, 0.2651, -0.1501, 0.02283) * z * z;
  auto const below_knee = [&](double e) {
    return at_knee * std::exp(0.042 * z * square(std::log(knee / e)));
  };
  double const low = knee * std::exp(-7.355 / std::sqrt(z));
  double const dip = polynomial(1 / z, 0.552, 218.5, 557.17) * units::mev;
  double const at_dip = polynomial(log_z, 0.01239, 0.005585, -0.000923) * z * std::sqrt(z);

  double barns = 0;
  if (energy < low) {  // a power law that reaches 300 Z^2 barns at 1 keV
    double const part = std::log(low / max(energy, units::kev)) / std::log(low / units::kev);
    barns = below_knee(low) * std::pow(300 * z * z / below_knee(low), part);
  } else if (energy < knee) {
    barns = below_knee(energy);
  } else if (energy < dip) {
    barns =
        at_dip * std::pow(at_knee / at_dip, square(std::log(dip / energy) / std::log(dip / knee)));
  } else {
    barns = at_dip + (7.55e-5 - 0.0542e-5 * z) * z * z * z * std::log(energy / dip) /
                         std::log(100 * units::mev / dip);
  }
  return barns * units::barn;
}

/// A rough stopping cross section per atom, in MeV cm^2.
double rough_stopping(double z, Species species, double energy) {
  constexpr double joint = 10 * units::kev;
  double const tau = max(energy, joint) / electron_mass;
  double const beta2 = beta_squared(max(energy, joint));
  double const t2 = tau * tau;
  double const transfers =
      species == Species::electron
          ? 1 - beta2 + std::log(t2 / 2) +
                (0.5 + t2 / 4 - (1 + 2 * tau) * std::log(2)) / square(tau + 1)
          : std::log(t2) - polynomial(1 / (tau + 2), 6 * tau + 1.5 * t2, -tau * (1 - t2 / 3),
                                      -t2 * (0.5 - t2 / 12)) /
                               square(tau + 1);
  double const excitation = 16 * units::ev * std::pow(z, 0.9) / electron_mass;
  double const collisions = std::log((2 * tau + 4) / square(excitation)) + transfers;
  double const scale = 2 * pi * square(electron_radius) * electron_mass * z / beta2;
  if (energy < joint) return scale * collisions * std::sqrt(joint / energy);
  double const radiation =
      0.1 * (z + 1) * tau * (0.02 - 5.7e-5 * z) * (1 + 0.072 * std::log(energy / units::gev));
  return scale * (collisions + radiation);
}

/// Where `range_at(previous, energy)`, called for rising energies, first reaches `range`.
template <class RangeAt>
double first_energy_with(double range, RangeAt range_at) {
  constexpr int steps = 350;
  double low_energy = 0;
  double low_range = 0;
  for (int step = 0; step <= steps; ++step) {
    double const energy = least_cut * std::pow(greatest_cut / least_cut, 1.0 * step / steps);
    double const reached = range_at(low_energy, energy);
    if (reached >= range) {
      return interpolate(low_energy, energy, (range - low_range) / (reached - low_range));
    }
    low_energy = energy;
    low_range = reached;
  }
  return greatest_cut;
}

}  // namespace

double cut_energy(Material const& material, Species species, double range) {
  auto const per_cm = [&](double energy) {
    double sum = 0;
    for (Constituent const& part : material.constituents) {
      sum += material.atom_density(part) * (species == Species::photon
                                                ? rough_absorption(part.z, energy)
                                                : rough_stopping(part.z, species, energy));
    }
    return sum;
  };
  if (species == Species::photon) {
    return max(first_energy_with(range, [&](double, double energy) { return 5 / per_cm(energy); }),
               least_cut);
  }
  double travelled = 0;
  double cut = first_energy_with(range, [&](double previous, double energy) {
    double const before = previous > 0 ? per_cm(previous) : 0;
    return travelled += 2 * (energy - previous) / (before + per_cm(energy));
  });
  constexpr double slow = 30 * units::kev;
  constexpr double tuned_thickness = 0.0025;  // g/cm^2
  if (cut < slow) cut /= 1 + (1 - cut / slow) * tuned_thickness / (range * material.density);
  return max(cut, least_cut);
}

}  // namespace fluence::transport
