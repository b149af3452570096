// Cross sections against NIST's XCOM, and stopping powers against its ESTAR. docs/validation.md
// says where each limit comes from.

#include <algorithm>
#include <set>

#include "support/files.hpp"
#include "transport/material/element_data.hpp"
#include "transport/physics/fixture.hpp"
#include "transport/physics/ionisation.hpp"
#include "transport/physics/tabulate.hpp"

namespace fluence::test {
namespace {

/// The rows of one material.
std::vector<Row> nist_rows(std::string const& table, std::string const& material) {
  std::vector<Row> rows = read_csv(source_path("validation/reference/nist/" + table + ".csv"));
  std::erase_if(rows, [&](Row const& row) { return row.text("material") != material; });
  REQUIRE(rows.size() > 30);
  return rows;
}

/// At the lower ends of their ranges, Geant4's fits miss the accuracy that they claim.
std::set<std::string> const known_misses{
    "G4_Al at 0.01 MeV: incoherent_cm2_g", "G4_WATER at 1.5 MeV: pair_cm2_g",
    "G4_WATER at 2 MeV: pair_cm2_g", "G4_Fe at 1.5 MeV: pair_cm2_g",
    "G4_SODIUM_IODIDE at 1.5 MeV: pair_cm2_g"};

void check_against_nist(double value, Row const& row, char const* column, double limit) {
  std::string const point =
      row.text("material") + " at " + row.text("energy_MeV") + " MeV: " + column;
  if (known_misses.contains(point)) return;
  INFO(point);
  CHECK_THAT(value / row.number(column), WithinAbs(1, limit));
}

std::vector<double> edge_energies(Material const& material) {
  std::vector<double> energies;
  for (Constituent const& part : material.constituents) {
    for (AbsorptionEdge const& edge : absorption_edges(part.z)) energies.push_back(edge.energy);
  }
  return energies;
}

}  // namespace

TEST_CASE("Photon cross sections agree with XCOM") {
  std::string const name =
      GENERATE("G4_WATER", "G4_Al", "G4_Fe", "G4_W", "G4_Pb", "G4_SODIUM_IODIDE");
  Sample const target(name);
  PhotonTable const table = target.physics.photon_table(target.medium);
  std::vector<double> const edges = edge_energies(target.material);
  double const k_edge = std::ranges::max(edges);

  for (Row const& row : nist_rows("xcom-attenuation", name)) {
    double const energy = row.number("energy_MeV");
    PhotonCrossSections const sigma = table.cross_sections(energy);
    auto const check = [&](double per_cm, char const* column, double limit) {
      check_against_nist(per_cm / target.material.density, row, column, limit);
    };
    // The fits claim no accuracy below these energies.
    if (energy >= 10 * units::kev)
      check(sigma.of<Compton>(), "incoherent_cm2_g", energy <= 20 * units::kev ? 0.10 : 0.06);
    if (energy >= 1.5 * units::mev) check(sigma.of<PairProduction>(), "pair_cm2_g", 0.05);
    // XCOM leaves out anomalous scattering, which fades only in light elements, well above the K
    // edge.
    if (k_edge < 10 * units::kev && energy > 10 * k_edge)
      check(sigma.of<Rayleigh>(), "coherent_cm2_g", 0.05);
    // Evaluations differ on exactly where an edge lies.
    if (std::ranges::none_of(edges, [&](double e) { return std::abs(energy / e - 1) < 0.05; })) {
      check(sigma.of<Photoelectric>(), "photoelectric_cm2_g", 0.05);
      check(sigma.total(), "total_cm2_g", 0.05);
    }
  }
}

TEST_CASE("Electrons' stopping powers and ranges agree with ESTAR") {
  constexpr double limit = 0.02;
  std::string const name = GENERATE("G4_WATER", "G4_Al", "G4_Cu", "G4_Pb");
  // With cuts above all of ESTAR's energies, every loss is continuous, as it is there.
  Sample const target(name, 1e9 * units::cm);
  auto const& [material, tables, physics, medium, count] = target;
  REQUIRE(min(medium.electron_cut, medium.photon_cut) > units::gev);
  ChargedTable const table = physics.charged_table(medium, Species::electron);
  Radiation const radiation(physics, medium, Species::electron);

  std::vector<Row> const rows = nist_rows("estar-stopping-power", name);
  // ESTAR only estimates the range at its lowest energy, so that part is taken from it.
  double const range_offset = rows[0].number("csda_range_g_cm2") -
                              table.slowing(rows[0].number("energy_MeV")).range * material.density;
  for (Row const& row : rows) {
    double const energy = row.number("energy_MeV");
    double const collisions =
        ionisation_loss(material, Species::electron, energy, medium.electron_cut);
    Slowing const slowing = table.slowing(energy);
    double const density = material.density;
    check_against_nist(collisions / density, row, "collision_MeV_cm2_g", limit);
    check_against_nist(radiation.joined(energy).loss / density, row, "radiative_MeV_cm2_g", limit);
    check_against_nist(1 / (slowing.inverse_loss * density), row, "total_MeV_cm2_g", limit);
    if (&row != rows.data())
      check_against_nist(slowing.range * density + range_offset, row, "csda_range_g_cm2", limit);
  }
}

}  // namespace fluence::test
