#include <set>

#include "transport/physics/compton.hpp"
#include "transport/physics/pair_production.hpp"
#include "transport/physics/tabulate.hpp"

namespace fluence::transport {
namespace {

std::set<double> knot_energies(Material const& material) {
  std::set<double> energies{2 * electron_mass};
  for (std::uint32_t i = 0; i <= PhotonGrid::bins; ++i) energies.insert(PhotonGrid::edge(i));
  for (Constituent const& part : material.constituents) {
    for (AbsorptionEdge const& edge : absorption_edges(part.z)) {
      if (edge.energy <= PhotonGrid::edge(0)) continue;
      // The jump itself, and the peak that may follow it.
      for (double const factor : {1 - 1e-12, 1.0, 1.005, 1.01, 1.02})
        energies.insert(factor * edge.energy);
    }
  }
  return energies;
}

float share(double part, double whole) { return whole > 0 ? part / whole : 0; }

}  // namespace

PhotonRows tabulate_photons(Material const& material, bool rayleigh) {
  PhotonRows rows;
  for (double const energy : knot_energies(material)) {
    std::vector<PhotonCrossSections> parts;
    PhotonCrossSections sum;
    for (Constituent const& part : material.constituents) {
      double const n = material.atom_density(part);
      parts.push_back({n * photoelectric_cross_section(part.z, energy),
                       n * compton_cross_section(part.z, energy),
                       n * pair_cross_section(make_atom(part.z), material.radiation_length, energy),
                       rayleigh ? n * rayleigh_cross_section(part.z, energy) : 0});
      sum.photoelectric += parts.back().photoelectric;
      sum.compton += parts.back().compton;
      sum.pair += parts.back().pair;
      sum.rayleigh += parts.back().rayleigh;
    }
    for (PhotonCrossSections const& part : parts) {
      rows.shares.push_back({share(part.photoelectric, sum.photoelectric),
                             share(part.pair, sum.pair), share(part.rayleigh, sum.rayleigh)});
    }
    if (energy == PhotonGrid::edge(rows.first_knots.size())) {
      rows.first_knots.push_back(rows.knots.size());
    }
    rows.knots.push_back({energy, sum});
  }
  // Up to the pair threshold there is nothing to share, so those knots take the next one's shares.
  std::size_t const elements = material.constituents.size();
  for (std::size_t i = rows.shares.size() - elements; i-- > 0;) {
    if (rows.knots[i / elements].cross_sections.pair == 0)
      rows.shares[i].pair = rows.shares[i + elements].pair;
  }
  return rows;
}

}  // namespace fluence::transport
