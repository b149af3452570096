#pragma once

#include <string>
#include <vector>

namespace fluence::transport {

/// What a detector's optical properties leave open.
struct OpticalOptions {
  bool cherenkov = true;
  bool scintillation = true;
  bool rise_times = true;

  /// Whether a wavelength shifter emits exactly its time constant later, as it does in Geant4 by
  /// default, and not after an exponential delay.
  bool fixed_shifter_delay = false;

  /// Whether the energy that a photon leaves in a scintillator makes new ones, as in Geant4 11.4.
  bool deposits_scintillate = false;

  bool derives_rayleigh = true;           ///< from the compressibility, where no RAYLEIGH is given
  std::vector<std::string> ignored = {};  ///< properties that are taken to be absent
};

}  // namespace fluence::transport
