#include "transport/material/material.hpp"

#include <algorithm>
#include <array>
#include <cassert>
#include <cmath>

#include "core/math.hpp"
#include "core/units.hpp"
#include "transport/material/ionisation.hpp"

namespace fluence::transport {
namespace {

/// Geant4 raises any lower density to this, in g/cm^3.
constexpr double lowest_density = 1e-25;

/// Each element once, in order of first mention, with positive fractions that sum to 1.
std::vector<Constituent> normalised(std::vector<Constituent> const& listed) {
  std::vector<Constituent> merged;
  double total = 0;
  for (Constituent const& part : listed) {
    if (part.mass_fraction == 0) continue;
    total += part.mass_fraction;
    auto const earlier = std::ranges::find_if(merged, [&](Constituent const& other) {
      return other.z == part.z && other.molar_mass == part.molar_mass;
    });
    if (earlier == merged.end()) {
      merged.push_back(part);
    } else {
      earlier->mass_fraction += part.mass_fraction;
    }
  }
  for (Constituent& part : merged) part.mass_fraction /= total;
  return merged;
}

/// An atom's contribution to the inverse radiation length, in cm^2. Tsai, Rev. Mod. Phys. 46 (1974)
/// 815, with the Coulomb correction of Davies, Bethe and Maximon.
double radiation_cross_section(int z) {
  constexpr std::array light_elastic{5.31, 4.79, 4.74, 4.71};
  constexpr std::array light_inelastic{6.144, 5.621, 5.805, 5.924};
  bool const light = z <= 4;
  double const elastic = light ? light_elastic[z - 1] : std::log(184.15 / std::cbrt(z));
  double const inelastic = light ? light_inelastic[z - 1] : std::log(1194 / std::cbrt(z * z));

  double const a2 = square(fine_structure * z);
  double const coulomb = a2 * (1 / (1 + a2) + polynomial(a2, 0.20206, -0.0369, 0.0083, -0.002));
  return 4 * fine_structure * square(electron_radius) * z * (z * (elastic - coulomb) + inelastic);
}

}  // namespace

double Material::atom_density(Constituent const& constituent) const {
  return avogadro * density * constituent.mass_fraction / constituent.molar_mass;
}

Material make_material(MaterialRecipe const& recipe) {
  Material material;
  material.name = recipe.name;
  material.temperature = recipe.temperature;
  material.density = std::max(recipe.density, lowest_density);
  material.constituents = normalised(recipe.constituents);
  assert(!material.constituents.empty());

  double inverse_length = 0;
  for (Constituent const& part : material.constituents) {
    material.electron_density += material.atom_density(part) * part.z;
    inverse_length += material.atom_density(part) * radiation_cross_section(part.z);
  }
  material.radiation_length = 1 / inverse_length;

  detail::Ionisation const ionisation = detail::derive_ionisation(material, recipe);
  material.mean_excitation = ionisation.mean_excitation;
  material.density_effect = ionisation.density_effect;
  return material;
}

}  // namespace fluence::transport
