#pragma once

#include <vector>

/// Evaluated atomic data, from which the host builds the physics tables. Z is from 1 to
/// max_atomic_number, and photon energies from 100 eV to 100 TeV. data/README.md has the sources.
namespace fluence::transport {

/// The photoelectric cross section in cm^2 per atom. It jumps at each absorption edge.
double photoelectric_cross_section(int z, double energy);

/// A discontinuity of the photoelectric cross section, where a shell opens.
struct AbsorptionEdge {
  double energy = 0;  ///< MeV; the shell is open at this energy and above
  double share = 0;   ///< its part of the absorption by itself and the shells outside it
};

/// Every discontinuity of photoelectric_cross_section, in descending order of energy.
std::vector<AbsorptionEdge> absorption_edges(int z);

/// The cross section of coherent scattering in cm^2 per atom, anomalous scattering included.
double rayleigh_cross_section(int z, double energy);

/// The atomic form factor at any momentum transfer q = 2 E sin(theta / 2) >= 0, in MeV. F(0) = Z.
double form_factor(int z, double q);

/// The incoherent scattering function at any momentum transfer q >= 0, in MeV. It rises from 0 to
/// Z.
double incoherent_function(int z, double q);

/// The cross section of incoherent scattering in cm^2 per atom: Klein and Nishina's, times that
/// function of the momentum that the photon loses.
double incoherent_cross_section(int z, double energy);

/// The bremsstrahlung spectra of electrons of kinetic energy T, for photons of energy k.
/// Seltzer and Berger, At. Data Nucl. Data Tables 35 (1986) 345.
struct SeltzerBerger {
  std::vector<double> energies;   ///< T in MeV, from 1 keV to 10 GeV
  std::vector<double> fractions;  ///< k / T, from 0 to 1
  std::vector<double> values;     ///< [energy][fraction]: (beta / Z)^2 k dsigma/dk in cm^2
};

SeltzerBerger const& seltzer_berger(int z);

}  // namespace fluence::transport
