#include <stdexcept>

#include "transport/physics/annihilation.hpp"
#include "transport/physics/ionisation.hpp"
#include "transport/physics/tabulate.hpp"

namespace fluence::transport {
namespace {

/// As in Geant4, the range at 100 eV is that of a loss which grows as the root of the energy.
double range_at_foot(Material const& material, Species species, double cut) {
  constexpr double start = 100 * units::ev;
  auto const inverse_loss = [&](double e) {
    return 1 / ionisation_loss(material, species, e, cut);
  };
  return 2 * start * inverse_loss(start) + integrate(inverse_loss, start, ChargedGrid::edge(0), 1);
}

void fill_ranges(std::vector<ChargedRow>& rows, double range) {
  rows[0].slowing.range = range;
  for (std::uint32_t i = 1; i < rows.size(); ++i) {
    range += 0.5 * (rows[i - 1].slowing.inverse_loss + rows[i].slowing.inverse_loss) /
             ChargedGrid::inverse_width(i - 1);
    rows[i].slowing.range = range;
  }
}

void fill_majorants(std::vector<ChargedRow>& rows) {
  ChargedTable const table{InPlace{}(rows)};
  for (std::uint32_t i = 0; i < rows.size(); ++i) {
    float const lowest = 0.8F * ChargedGrid::edge(i);
    float majorant = table.cross_sections(lowest).total();
    for (std::uint32_t j = ChargedGrid::bin(lowest) + 1; j <= i; ++j) {
      majorant = max(majorant, rows[j].cross_sections.total());
    }
    rows[i].slowing.majorant = majorant;
  }
}

}  // namespace

Radiation::Radiation(PhysicsView const& physics, Medium const& medium, Species species)
    : tables_(physics.seltzer_berger),
      medium_(physics.radiating(medium)),
      cut_(medium.photon_cut),
      species_(species) {
  RadiationRates const below = modelled(joint);
  RadiationRates const above = modelled(std::nextafter(joint, infinity));
  // With a cut near the joint, both cross sections are near zero and their ratio means nothing.
  if (cut_ < joint / 2) step_.cross_section = below.cross_section / above.cross_section - 1;
  step_.loss = below.loss / above.loss - 1;
}

RadiationRates Radiation::modelled(double energy) const {
  if (energy <= lowest_energy) return {};
  if (energy > joint)
    return radiation_rates(RelativisticSpectrum(medium_, energy), medium_, energy, cut_);
  return radiation_rates(TabulatedSpectrum(tables_, species_, energy, 0), medium_, energy, cut_);
}

RadiationRates Radiation::joined(double energy) const {
  RadiationRates const rates = modelled(energy);
  if (energy <= joint) return rates;
  return {rates.cross_section * (1 + step_.cross_section * joint / energy),
          rates.loss * (1 + step_.loss * joint / energy)};
}

double transport_mfp(Material const& material, Species species, double energy) {
  double per_cm = 0;
  for (Constituent const& part : material.constituents) {
    per_cm += material.atom_density(part) * transport_cross_section(part.z, species, energy);
  }
  return 1 / per_cm;
}

std::vector<ChargedRow> tabulate_charged(PhysicsView const& physics, Medium const& medium,
                                         Material const& material, Species species) {
  Radiation const radiation(physics, medium, species);
  double const cut = medium.electron_cut;
  std::vector<ChargedRow> rows(ChargedGrid::bins + 1);
  for (std::uint32_t i = 0; i < rows.size(); ++i) {
    double const energy = ChargedGrid::edge(i);
    RadiationRates const radiated = radiation.joined(energy);
    auto& [slowing, sigma] = rows[i];
    slowing.inverse_loss = 1 / (ionisation_loss(material, species, energy, cut) + radiated.loss);
    if (!(slowing.inverse_loss > 0 && slowing.inverse_loss < 1e28)) {
      throw std::invalid_argument("it has no stopping power");
    }
    slowing.transport_mfp = min(transport_mfp(material, species, energy), 1e36);
    sigma.ionisation =
        material.electron_density * CollisionSpectrum(species, energy).cross_section(cut);
    sigma.bremsstrahlung = radiated.cross_section;
    if (species == Species::positron) {
      sigma.annihilation = material.electron_density * annihilation_cross_section(energy);
    }
  }
  fill_ranges(rows, range_at_foot(material, species, cut));
  fill_majorants(rows);
  return rows;
}

std::vector<std::uint16_t> index_ranges(std::vector<ChargedRow> const& rows) {
  std::vector<std::uint16_t> first_rows{0};
  for (std::uint32_t bin = 1; bin < RangeGrid::bins; ++bin) {
    first_rows.push_back(last_not_above(RangeGrid::edge(bin), ChargedGrid::bins,
                                        [&](std::uint32_t i) { return rows[i].slowing.range; }));
  }
  return first_rows;
}

}  // namespace fluence::transport
