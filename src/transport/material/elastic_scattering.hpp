#pragma once

#include <vector>

namespace fluence::transport {

/// The differential cross section for the elastic scattering of an electron or a positron by a
/// neutral atom, from 100 eV to 100 TeV. It includes the finite size of the nucleus, and leaves out
/// scattering by the atom's electrons.
class ElasticCrossSection {
 public:
  /// `molar_mass` is in g/mol, and `charge` is -1 for an electron or +1 for a positron.
  ElasticCrossSection(int z, double molar_mass, int charge, double kinetic_energy_mev);

  /// dsigma/dmu in cm^2 per atom, where mu = (1 - cos theta) / 2 is in [0, 1].
  double operator()(double mu) const;

  /// The mu below which the cross section is about flat.
  double screening() const { return screening_; }

 private:
  double rutherford_ = 0;    ///< Rutherford's cross section times mu^2
  double screening_ = 0;     ///< the screened cross section falls as 1 / (mu + screening)^2
  double nuclear_size_ = 0;  ///< (q r)^2 / mu, for the nucleus's rms radius r
  std::vector<double> correction_;
};

}  // namespace fluence::transport
