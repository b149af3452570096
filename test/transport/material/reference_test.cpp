// Materials and photon cross sections against Geant4's.

#include <algorithm>
#include <cmath>
#include <stdexcept>

#include "core/units.hpp"
#include "support/catch.hpp"
#include "support/files.hpp"
#include "transport/material/element_data.hpp"
#include "transport/material/nist.hpp"

namespace fluence::transport {
namespace {

using test::Row;
using test::WithinAbs;
using test::WithinRel;

std::vector<Row> reference_rows(std::filesystem::path const& table) {
  auto rows = test::read_csv(table);
  REQUIRE_FALSE(rows.empty());
  return rows;
}

Material predefined(Row const& row) {
  auto material = nist_material(row.text("material"));
  if (!material) throw std::out_of_range(row.text("material"));
  return *material;
}

MaterialRecipe listed_recipe(Row const& row) {
  MaterialRecipe recipe{row.text("material"), row.number("density_g_cm3"), {}};
  auto const z = row.numbers("element_Z");
  auto const molar_masses = row.numbers("element_A_g_mol");
  auto const fractions = row.numbers("element_mass_fraction");
  for (std::size_t i = 0; i < z.size(); ++i) {
    recipe.constituents.push_back({static_cast<int>(z[i]), molar_masses.at(i), fractions.at(i)});
  }
  recipe.mean_excitation = row.number("mean_excitation_eV") * units::ev;
  if (row.text("state") == "liquid") recipe.state = MatterState::liquid;

  // The list has no temperatures or pressures. These are the GDML files' own.
  if (recipe.density < 1e-20) {
    recipe.temperature = 2.73;
    recipe.pressure = 3e-18;
  } else if (recipe.name == "_dd_Materials_Air") {
    recipe.temperature = 293;
    recipe.pressure = 101324.956;
  }
  return recipe;
}

void check_properties(Material const& material, Row const& row) {
  constexpr double tolerance = 1e-6;  // the list has 8 digits, and Geant4 older constants
  auto const near = [&](char const* column) { return WithinRel(row.number(column), tolerance); };
  CHECK_THAT(material.density, near("density_g_cm3"));
  CHECK_THAT(material.mean_excitation / units::ev, near("mean_excitation_eV"));
  CHECK_THAT(material.electron_density, near("electron_density_per_cm3"));
  CHECK_THAT(material.radiation_length, near("radiation_length_cm"));

  DensityEffect const& effect = material.density_effect;
  CHECK_THAT(effect.c, near("sternheimer_C"));
  CHECK_THAT(effect.x0, WithinAbs(row.number("sternheimer_x0"), tolerance));
  CHECK_THAT(effect.x1, near("sternheimer_x1"));
  CHECK_THAT(effect.a, near("sternheimer_a"));
  CHECK_THAT(effect.m, near("sternheimer_m"));
  CHECK_THAT(effect.delta0, near("sternheimer_delta0"));
}

/// Whether the energy is within 5% of an absorption edge of any of the material's elements.
bool near_an_edge(Material const& material, double energy) {
  return std::ranges::any_of(material.constituents, [&](Constituent const& part) {
    return std::ranges::any_of(absorption_edges(part.z), [&](AbsorptionEdge const& edge) {
      return std::abs(energy / edge.energy - 1) < 0.05;
    });
  });
}

/// Compares a cross section with a column of the photon table.
void check_within_5_percent(double (*per_atom)(int, double), Row const& row, char const* column) {
  Material const material = predefined(row);
  double const energy = row.number("energy_MeV");
  double per_cm = 0;
  for (Constituent const& part : material.constituents) {
    per_cm += material.atom_density(part) * per_atom(part.z, energy);
  }
  CAPTURE(material.name, energy, column);
  CHECK_THAT(per_cm / row.number(column), WithinAbs(1, 0.05));
}

TEST_CASE("Materials have Geant4's properties") {
  auto const table = test::source_path("validation/reference/geant4/materials.csv");
  for (Row const& row : reference_rows(table)) {
    CAPTURE(row.text("source"), row.text("material"));
    bool const from_nist = row.text("source") == "NIST";
    check_properties(from_nist ? predefined(row) : make_material(listed_recipe(row)), row);
  }
}

TEST_CASE("Photon cross sections are within 5% of Geant4's away from edges", "[reference]") {
  auto const table = test::reference_path("reference/geant4/tables/nist.gamma.csv");
  for (Row const& row : reference_rows(table)) {
    if (near_an_edge(predefined(row), row.number("energy_MeV"))) continue;
    check_within_5_percent(photoelectric_cross_section, row, "photoelectric_per_cm");
    check_within_5_percent(rayleigh_cross_section, row, "rayleigh_per_cm");
  }
}

}  // namespace
}  // namespace fluence::transport
