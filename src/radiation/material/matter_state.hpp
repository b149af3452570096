#pragma once

namespace fluence::radiation {

/// What the input may give for each zone: the temperatures at the start, and the densities, which
/// never change.
struct MatterState {
  double temperature = 0;
  double radiation_temperature = 0;
  double density = 0;           ///< g/cm^3
  double electron_density = 0;  ///< 1/cm^3; 0 where there is no Compton scattering
};

}  // namespace fluence::radiation
