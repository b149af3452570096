#pragma once

#include <array>
#include <cstddef>

namespace fluence::transport {

/// The differential cross section for the elastic scattering of an electron or a positron by a
/// neutral atom, from 100 eV to 100 TeV. It includes the finite size of the nucleus, and leaves out
/// scattering by the atom's electrons. It interpolates Dirac partial-wave results: data/README.md
/// has the method and the accuracy.
class ElasticCrossSection {
 public:
  /// `molar_mass` is in g/mol, and `charge` is -1 for an electron or +1 for a positron.
  ElasticCrossSection(int z, double molar_mass, int charge, double kinetic_energy_mev);

  /// dsigma/dmu in cm^2 per atom, where mu = (1 - cos theta) / 2 is in [0, 1].
  double operator()(double mu) const;

  /// The mu below which the cross section is about flat. It has fallen to a quarter there, as the
  /// screened Rutherford cross section has at its screening parameter.
  double screening() const;

  static constexpr std::size_t angle_count = 41;
  /// At the table's angles, the logarithm of a cross section over a screened Rutherford one.
  using LogRatios = std::array<double, angle_count>;

 private:
  double log_ratio(double mu) const;
  double tabulated(double mu) const;

  double rutherford_ = 0;      ///< Rutherford's cross section times mu^2
  double inverse_gamma2_ = 0;  ///< 1 - beta^2
  double screening_ = 0;       ///< of the screened Rutherford cross section
  double nuclear_size_ = 0;    ///< (q r)^2 / mu, for momentum transfer q and rms radius r
  double beyond_table_ = 0;    ///< p^2 over that of the table's highest energy, less 1; or 0
  double sharpness_ = 0;       ///< 1 / sin(theta / 2) where the table's angles are closest
  double log_sharpness_ = 0;   ///< ln(1 + sharpness)
  LogRatios atom_{};           ///< at this energy, or the table's highest
  LogRatios slopes_{};         ///< of the spline through those
  LogRatios const* nucleus_ = nullptr;  ///< without screening, at the table's highest energy
};

}  // namespace fluence::transport
