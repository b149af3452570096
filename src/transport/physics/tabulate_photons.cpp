#include <set>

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

/// What one element of a material adds to each process.
PhotonCrossSections element_cross_sections(Material const& material, Constituent const& element,
                                           double energy, PhysicsOptions const& options) {
  PhotonCrossSections sigma;
  PhotonProcesses::for_each([&]<class Type>(Type) {
    if (!Type::is_enabled(options)) return;
    sigma.values[PhotonProcesses::index_of<Type>()] =
        material.atom_density(element) * with_model<Type>(options.list, [&]<class Model>(Model) {
          return Model::cross_section(material, element, energy);
        });
  });
  return sigma;
}

/// Up to a threshold there is nothing to share, so those knots take the next one's shares. Past the
/// end of a process they keep the last one's.
void fill_empty_shares(PhotonRows& rows, std::size_t elements, std::uint32_t process) {
  auto const copy_if_empty = [&](std::size_t to, std::size_t from) {
    if (rows.knots[to / elements].cross_sections.values[process] > 0) return;
    rows.shares[to].values[process] = rows.shares[from].values[process];
  };
  for (std::size_t i = elements; i < rows.shares.size(); ++i) copy_if_empty(i, i - elements);
  for (std::size_t i = rows.shares.size() - elements; i-- > 0;) copy_if_empty(i, i + elements);
}

}  // namespace

PhotonRows tabulate_photons(Material const& material, PhysicsOptions const& options) {
  constexpr std::uint32_t processes = PhotonProcesses::size;
  PhotonRows rows;
  for (double const energy : knot_energies(material)) {
    std::vector<PhotonCrossSections> parts;
    PhotonCrossSections sum;
    for (Constituent const& element : material.constituents) {
      parts.push_back(element_cross_sections(material, element, energy, options));
      for (std::uint32_t i = 0; i < processes; ++i) sum.values[i] += parts.back().values[i];
    }
    for (PhotonCrossSections const& part : parts) {
      ElementShare& share = rows.shares.emplace_back();
      for (std::uint32_t i = 0; i < processes; ++i) {
        if (sum.values[i] > 0) share.values[i] = part.values[i] / sum.values[i];
      }
    }
    if (energy == PhotonGrid::edge(rows.first_knots.size())) {
      rows.first_knots.push_back(rows.knots.size());
    }
    rows.knots.push_back({energy, sum});
  }
  for (std::uint32_t i = 0; i < processes; ++i) {
    fill_empty_shares(rows, material.constituents.size(), i);
  }
  return rows;
}

}  // namespace fluence::transport
