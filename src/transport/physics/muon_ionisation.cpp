#include "transport/physics/muon_ionisation.hpp"

#include "transport/physics/ionisation.hpp"
#include "transport/physics/quadrature.hpp"

namespace fluence::transport {
namespace {

/// C/Z, by the formula of Barkas and Berger (NASA SP-3013, 1964). That holds above beta gamma =
/// 0.13. Below, it is faded out with the logarithm of the energy, as in Geant4.
double shell_correction(Material const& material, double beta_gamma2) {
  constexpr double lowest = 0.13 * 0.13;
  double const x = 1 / max(beta_gamma2, lowest);
  double const excitation = material.mean_excitation / units::kev;
  double const correction =
      square(excitation) * (polynomial(x, 0, 0.422377, 0.0304043, -0.00038106) +
                            excitation * polynomial(x, 0, 3.858019, -0.1667989, 0.00157955));
  double const fading = clamp(1 + std::log(beta_gamma2 / lowest) / std::log(4.0), 0.0, 1.0);
  return fading * correction / mean_atomic_number(material);
}

/// Bethe's stopping number for all transfers, without the terms of the muon's spin and speed. Its
/// logarithm would vanish where the muon is as slow as the atom's electrons. This form turns there
/// into a loss in proportion to the speed, as Lindhard and Scharff's is.
double bethe_logarithm(Material const& material, double beta_gamma2, double greatest_transfer) {
  double const argument =
      std::sqrt(2 * electron_mass * beta_gamma2 * greatest_transfer) / material.mean_excitation;
  return 4.0 / 3 * std::log1p(argument * std::sqrt(argument));
}

/// The loss to transfers under `cut`, as in Groom, Mokhov and Striganov (At. Data Nucl. Data Tables
/// 78 (2001) 183), over MuonCollisions::rutherford.
double restricted_stopping_number(Material const& material, MuonCollisions const& spectrum,
                                  double cut) {
  double const greatest = spectrum.greatest_transfer();
  double const beta_gamma2 = spectrum.momentum_squared() / square(muon_mass);
  double const total2 = spectrum.momentum_squared() + square(muon_mass);
  double const logarithm = bethe_logarithm(material, beta_gamma2, greatest);
  double number = logarithm + std::log(cut / greatest) -
                  spectrum.beta_squared() * (1 + cut / greatest) + square(cut) / (4 * total2) -
                  2 * shell_correction(material, beta_gamma2);
  // A conductor's density effect is a fit for fast particles too.
  number -= min(material.density_effect(0.5 * std::log10(beta_gamma2)), 0.9 * logarithm);

  constexpr double least_radiating = 1 * units::kev;
  if (cut <= least_radiating) return number;
  auto const radiated = [&](double x) {
    double const transfer = least_radiating * std::exp(x);
    return spectrum.elastic(transfer) * spectrum.radiative(transfer);
  };
  double const range = std::log(cut / least_radiating);
  return number + integrate(radiated, 0, range, 1 + static_cast<int>(range / 4));
}

}  // namespace

RateFunction MuonIonisation::rates(SlowingProblem const& problem) {
  return [&material = problem.material, cut = problem.medium.electron_cut](double energy) {
    MuonCollisions const spectrum(energy);
    double const greatest = spectrum.greatest_transfer();
    double const scale = material.electron_density * spectrum.rutherford();
    Rates rates{0, scale * restricted_stopping_number(material, spectrum, min(cut, greatest))};
    if (cut >= greatest) return rates;

    auto const collisions = [&](double x) {
      double const transfer = cut * std::exp(x);
      return spectrum(transfer) / transfer;
    };
    double const range = std::log(greatest / cut);
    rates.cross_section = scale * integrate(collisions, 0, range, 1 + static_cast<int>(range / 4));
    return rates;
  };
}

}  // namespace fluence::transport
