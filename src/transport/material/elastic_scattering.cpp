#include "transport/material/elastic_scattering.hpp"

#include <cmath>

#include "core/math.hpp"
#include "core/units.hpp"

namespace fluence::transport {

ElasticCrossSection::ElasticCrossSection(int z, double molar_mass, int charge,
                                         double kinetic_energy_mev) {
  double const momentum2 = kinetic_energy_mev * (kinetic_energy_mev + 2 * electron_mass);
  double const beta2 = momentum2 / square(kinetic_energy_mev + electron_mass);
  double const coupling = fine_structure * z;
  rutherford_ = pi * square(coupling * hbar_c) / (beta2 * momentum2);
  // Moliere's screening angle, and McKinley and Feshbach's terms of Mott's factor.
  screening_ = square(fine_structure * electron_mass * std::cbrt(z) / 0.88534) / (4 * momentum2) *
               (1.13 + 3.76 * square(coupling) / beta2);
  correction_ = {beta2, -charge * pi * coupling * std::sqrt(beta2)};
  nuclear_size_ = 4 * momentum2 * square(1.27e-13 * std::pow(molar_mass, 0.27) / hbar_c);
}

double ElasticCrossSection::operator()(double mu) const {
  double const mott = 1 - correction_[0] * mu + correction_[1] * (std::sqrt(mu) - mu);
  return rutherford_ / square(mu + screening_) * max(mott, 1e-20) /
         square(square(1 + nuclear_size_ * mu / 12));
}

}  // namespace fluence::transport
