#pragma once

#include "transport/optical/absorption.hpp"
#include "transport/optical/cherenkov.hpp"
#include "transport/optical/mie.hpp"
#include "transport/optical/rayleigh.hpp"
#include "transport/optical/scintillation.hpp"
#include "transport/optical/wavelength_shifting.hpp"

namespace fluence::transport {

/// Every process of an optical photon within a material; see process.hpp.
using OpticalProcesses = OpticalProcessList<OpticalAbsorption,      //
                                            OpticalRayleigh,        //
                                            MieScattering,          //
                                            WavelengthShifting<1>,  //
                                            WavelengthShifting<2>>;

/// A material, as light sees it.
struct OpticalMedium {
  /// The index is 0 without RINDEX. The mean free path of each process follows the group velocity.
  enum Column { index, velocity, first_length };
  using Row = CurveRow<first_length + OpticalProcesses::size>;

  Slice rows;
  OpticalProcesses processes;
  Cherenkov cherenkov;
  Scintillation scintillation;

  FLUENCE_FUNCTION bool emits() const { return cherenkov.exists() || scintillation.yield > 0; }
};

/// Adds to `rows` and `spectra`. Throws InputError.
OpticalMedium read_medium(Material const& material, OpticalOptions const& options,
                          std::vector<OpticalMedium::Row>& rows,
                          std::vector<SpectrumPoint>& spectra);

}  // namespace fluence::transport
