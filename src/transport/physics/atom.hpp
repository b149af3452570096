#pragma once

#include "core/math.hpp"
#include "core/units.hpp"

namespace fluence::transport {

/// How an element's field acts on bremsstrahlung and pair production.
/// Tsai, Rev. Mod. Phys. 46 (1974) 815.
struct Atom {
  double z = 0;
  double cube_root_z = 0;
  double log_z = 0;
  double coulomb = 0;        ///< the correction of Davies, Bethe and Maximon
  double elastic_log = 0;    ///< the radiation logarithm of the nucleus, fully screened
  double inelastic_log = 0;  ///< and that of the atom's electrons
};

inline Atom make_atom(int z) {
  // Below boron the Thomas-Fermi atom is a poor one, and these are Geant4's values.
  constexpr double light_elastic[] = {5.3104, 4.7935, 4.7402, 4.7112};
  constexpr double light_inelastic[] = {5.9173, 5.6125, 5.5377, 5.4728};
  double const log_z = std::log(z);
  double const a = square(fine_structure * z);
  return {static_cast<double>(z),
          std::cbrt(z),
          log_z,
          a * (1 / (1 + a) + polynomial(a, 0.20206, -0.0369, 0.0083, -0.002)),
          z < 5 ? light_elastic[z - 1] : std::log(184.15) - log_z / 3,
          z < 5 ? light_inelastic[z - 1] : std::log(1194.0) - 2 * log_z / 3};
}

}  // namespace fluence::transport
