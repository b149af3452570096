#include <map>

#include "support/files.hpp"
#include "transport/physics/fixture.hpp"
#include "transport/physics/tabulate.hpp"

namespace fluence::test {
namespace {

Sample const& target_of(Row const& row) {
  static std::map<std::string, Sample> targets;
  return targets.try_emplace(row.text("material"), row.text("material")).first->second;
}

void compare(Row const& row, char const* column, double value) {
  INFO(row.text("material") << " at " << row.text("energy_MeV") << " MeV: " << column);
  CHECK_THAT(value, WithinRel(row.number(column), 0.01));
}

void compare_charged(char const* file, Species species) {
  for (Row const& row : read_csv(reference_path(file))) {
    auto const& [material, tables, physics, medium, count] = target_of(row);
    double const energy = row.number("energy_MeV");
    ChargedTable const table = physics.charged_table(medium, species);
    Slowing const slowing = table.slowing(energy);
    Radiation const radiation(physics, medium, species);

    compare(row, "ionisation_per_cm",
            material.electron_density *
                CollisionSpectrum(species, energy).cross_section(medium.electron_cut));
    compare(row, "brems_per_cm", radiation.modelled(energy).cross_section);
    compare(row, "annihilation_per_cm", table.cross_sections(energy).of<Annihilation>());
    compare(row, "dedx_ionisation_MeV_per_cm",
            ionisation_loss(material, species, energy, medium.electron_cut));
    compare(row, "dedx_brems_MeV_per_cm", radiation.joined(energy).loss);
    // Geant4's spline of this sum overshoots by 1% at the formula's kink, so its terms are used.
    CHECK_THAT(1 / slowing.inverse_loss, WithinRel(row.number("dedx_ionisation_MeV_per_cm") +
                                                       row.number("dedx_brems_MeV_per_cm"),
                                                   0.01));
    compare(row, "range_table_cm", slowing.range);
    compare(row, "transport_mfp_cm", transport_mfp(material, species, energy));
    // The model has a kink at 1 keV, where tracks end, which the table rounds off by 1.2%.
    if (energy > lowest_energy) compare(row, "transport_mfp_cm", slowing.transport_mfp);
    // Near a threshold Geant4's coarse tables part from its own models, by up to tens of percent.
    if (energy > 4 * medium.electron_cut)
      compare(row, "ionisation_table_per_cm",
              table.cross_sections(energy).of<ElectronIonisation>());
    if (energy > 4 * medium.photon_cut)
      compare(row, "brems_table_per_cm", table.cross_sections(energy).of<Bremsstrahlung>());
  }
}

}  // namespace

TEST_CASE("Electron tables agree with Geant4's", "[reference]") {
  compare_charged("reference/geant4/tables/nist.electron.csv", Species::electron);
}

TEST_CASE("Positron tables agree with Geant4's", "[reference]") {
  compare_charged("reference/geant4/tables/nist.positron.csv", Species::positron);
}

TEST_CASE("Compton and pair tables agree with Geant4's", "[reference]") {
  for (Row const& row : read_csv(reference_path("reference/geant4/tables/nist.gamma.csv"))) {
    Sample const& target = target_of(row);
    PhotonCrossSections const sigma =
        target.physics.photon_table(target.medium).cross_sections(row.number("energy_MeV"));
    compare(row, "compton_per_cm", sigma.of<Compton>());
    compare(row, "pair_per_cm", sigma.of<PairProduction>());
  }
}

TEST_CASE("Cut energies agree with Geant4's") {
  for (Row const& row : read_csv(source_path("validation/reference/geant4/materials.csv"))) {
    MaterialRecipe recipe{row.text("material"), row.number("density_g_cm3"), {}};
    for (std::size_t i = 0; i < row.numbers("element_Z").size(); ++i) {
      recipe.constituents.push_back({static_cast<int>(row.numbers("element_Z")[i]),
                                     row.numbers("element_A_g_mol")[i],
                                     row.numbers("element_mass_fraction")[i]});
    }
    Material const material = make_material(recipe);
    for (auto const& [species, column] : {std::pair{Species::photon, "cut_gamma_MeV"},
                                          {Species::electron, "cut_electron_MeV"},
                                          {Species::positron, "cut_positron_MeV"}}) {
      CAPTURE(material.name, column);
      CHECK_THAT(cut_energy(material, species, 0.7 * units::mm),
                 WithinRel(row.number(column), 0.02));
    }
  }
}

TEST_CASE("The photon table keeps absorption edges sharp") {
  Sample const crystal("G4_PbWO4");
  PhotonTable const table = crystal.physics.photon_table(crystal.medium);
  std::vector<double> energies = log_edges(lowest_energy, highest_energy, 500);
  for (AbsorptionEdge const& edge : absorption_edges(82)) {
    if (edge.energy > lowest_energy)
      energies.insert(energies.end(), {edge.energy * 0.999999, edge.energy});
  }
  for (double const energy : energies) {
    double exact = 0;
    for (Constituent const& part : crystal.material.constituents) {
      exact += crystal.material.atom_density(part) * photoelectric_cross_section(part.z, energy);
    }
    CAPTURE(energy);
    CHECK_THAT(table.cross_sections(energy).of<Photoelectric>(), WithinRel(exact, 0.01));
  }
}

}  // namespace fluence::test
