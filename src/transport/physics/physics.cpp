#include "transport/physics/physics.hpp"

#include <algorithm>

#include "transport/physics/tabulate.hpp"
#include "transport/physics/wentzel.hpp"

namespace fluence::transport {
namespace {

/// Stopping a track leaves its energy on the spot. In a thin gas or a vacuum it would go a long way
/// from the usual cut, so there it is followed further down, as far as the tables go.
double tracking_cut(ChargedTable const& electrons) {
  constexpr float short_range = 1 * units::mm;
  return clamp<double>(electrons.energy_at_range(short_range), ChargedGrid::edge(1),
                       properties_of(Species::electron).tracking_cut);
}

}  // namespace

std::uint32_t Physics::element_index(int z) {
  auto const [entry, is_new] = element_indices_.try_emplace(z, element_edges_.size());
  if (!is_new) return entry->second;

  element_edges_.push_back(append(edges_, absorption_edges(z)));
  if (options_.list == PhysicsList::precise) shells_.add_element(z);
  Processes::for_each([&]<class Type>(Type usual) {
    auto const tabulate = [&]<class Model>(Model) {
      return is_enabled<Type>(options_) ? append(element_values_, Model::tabulate_element(z))
                                        : Slice{};
    };
    element_tables_.push_back(tabulate(usual));
    element_tables_.push_back(has_precise_model<Type> ? with_model<Type>(options_.list, tabulate)
                                                      : Slice{});
  });

  SeltzerBerger const& table = seltzer_berger(z);
  if (fractions_.empty()) {
    fractions_ = table.fractions;
    for (double const energy : table.energies) log_energies_.push_back(std::log(energy));
  }
  append(spectra_, table.values);
  for (auto row = table.values.begin(); row != table.values.end(); row += fractions_.size()) {
    peaks_.push_back(*std::max_element(row, row + fractions_.size()));
  }
  return entry->second;
}

void Physics::add_muons(Material const& material, Medium& medium) {
  for (Species const species : {Species::negative_muon, Species::positive_muon}) {
    MuonRows const rows = tabulate_muons(view(), medium, material, species, options_);
    auto const index = static_cast<std::uint32_t>(species);
    medium.charged_rows[index] = append(charged_rows_, rows.slowing);
    medium.first_rows[index] = append(first_rows_, index_ranges(rows.slowing));
    medium.muon_rows[index - shower_species_count] = append(muon_rows_, rows.cross_sections);
  }
}

std::uint32_t Physics::add_medium(Material const& material, MediumSettings const& settings) {
  PhysicsOptions const& options = settings.options;
  assert(options.list <= options_.list && (options_.rayleigh || !options.rayleigh));
  Medium medium;
  medium.list = options.list;
  medium.step_limit = settings.step_limit;
  if (options.list == PhysicsList::standard) medium.coulomb_energy = single_coulomb_energy;
  medium.photon_cut = settings.photon_cut;
  medium.electron_cut = settings.electron_cut;
  medium.mean_excitation = material.mean_excitation;
  medium.electron_density = material.electron_density;
  medium.radiation_length = material.radiation_length;
  medium.urban = make_urban_medium(material);

  std::vector<Radiator> radiators;
  radiators.reserve(material.constituents.size());
  for (Constituent const& part : material.constituents) {
    radiators.push_back({make_atom(part.z), material.atom_density(part), element_index(part.z)});
  }
  medium.radiators = append(radiators_, radiators);

  for (Species const species : {Species::electron, Species::positron}) {
    std::vector<ChargedRow> rows = tabulate_charged(view(), medium, material, species, options);
    if (options.list != PhysicsList::fast) {
      medium.elastic_rows[static_cast<int>(species)] = append(
          elastic_rows_, tabulate_elastic(material, medium, species, settings.thickness, rows));
    }
    medium.charged_rows[static_cast<int>(species)] = append(charged_rows_, rows);
    medium.first_rows[static_cast<int>(species)] = append(first_rows_, index_ranges(rows));
  }
  if (options_.muons) add_muons(material, medium);
  medium.tracking_cut = tracking_cut(view().charged_table(medium, Species::electron));
  PhotonRows const photons = tabulate_photons(material, options);
  medium.photon_knots = append(photon_knots_, photons.knots);
  medium.first_knots = append(first_knots_, photons.first_knots);
  medium.shares = append(shares_, photons.shares);

  media_.push_back(medium);
  return media_.size() - 1;
}

}  // namespace fluence::transport
