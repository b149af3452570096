#pragma once

#include <vector>

#include "io/input.hpp"

namespace fluence::transport {

/// A detector's resolution: the full width at half maximum of a Gaussian, against energy.
struct Broadening {
  /// Where the widths were measured, rising. With none, the one width holds everywhere.
  std::vector<double> energies;
  std::vector<double> widths;  ///< none, for no broadening

  /// The square of the width is linear in energy, between the points and beyond them. With a single
  /// point it is proportional to the energy.
  double sigma_at(double energy) const;
};

/// Reads a tally's `fwhm` and `fwhm_at`. Throws InputError.
Broadening read_broadening(io::Section const& input);

}  // namespace fluence::transport
