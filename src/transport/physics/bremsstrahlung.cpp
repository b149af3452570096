#include "transport/physics/bremsstrahlung.hpp"

namespace fluence::transport {

Radiation::Radiation(MatterView const& matter, Medium const& medium, Species species)
    : tables_(matter.seltzer_berger),
      medium_(matter.radiating(medium)),
      cut_(medium.photon_cut),
      species_(species) {
  Rates const below = modelled(joint);
  Rates const above = modelled(std::nextafter(joint, infinity));
  // With a cut near the joint, both cross sections are near zero and their ratio means nothing.
  if (cut_ < joint / 2) step_.cross_section = below.cross_section / above.cross_section - 1;
  step_.loss = below.loss / above.loss - 1;
}

Rates Radiation::modelled(double energy) const {
  if (energy <= lowest_energy) return {};
  if (energy > joint)
    return radiation_rates(RelativisticSpectrum(medium_, energy), medium_, energy, cut_);
  return radiation_rates(TabulatedSpectrum(tables_, species_, energy, 0), medium_, energy, cut_);
}

Rates Radiation::joined(double energy) const {
  Rates const rates = modelled(energy);
  if (energy <= joint) return rates;
  return {rates.cross_section * (1 + step_.cross_section * joint / energy),
          rates.loss * (1 + step_.loss * joint / energy)};
}

}  // namespace fluence::transport
