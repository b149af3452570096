#include "transport/material/ionisation.hpp"

#include <array>
#include <cmath>
#include <numbers>

#include "core/units.hpp"
#include "transport/material/catalogue.hpp"

namespace fluence::transport {
namespace {

constexpr double two_ln10 = 2 * std::numbers::ln10;

MatterState state_of(MaterialRecipe const& recipe) {
  constexpr double densest_gas = 0.01;  // g/cm^3
  if (recipe.state != MatterState::unspecified) return recipe.state;
  return recipe.density > densest_gas ? MatterState::solid : MatterState::gas;
}

/// Z of a material's only element; 0 for a compound.
int sole_element(Material const& material) {
  return material.constituents.size() == 1 ? material.constituents.front().z : 0;
}

/// Bragg's rule: the logarithmic mean of the elements' excitation energies, over all electrons.
double additive_mean_excitation(Material const& material) {
  double sum = 0;
  for (Constituent const& part : material.constituents) {
    double const elemental = detail::elemental_recipe(part.z).mean_excitation.value_or(0);
    sum += material.atom_density(part) * part.z * std::log(elemental);
  }
  return std::exp(sum / material.electron_density);
}

/// Moves the curve delta(x) along x, so that C grows by `change`. That is the whole effect of a
/// change in the ratio of the excitation energy to the plasma energy: C = 1 + 2 ln(I / E_plasma).
DensityEffect shifted(DensityEffect effect, double change) {
  effect.c += change;
  effect.x0 += change / two_ln10;
  effect.x1 += change / two_ln10;
  return effect;
}

/// The fit for an element that makes up over 90% of the atoms, scaled to the material's density,
/// provided that this is within a factor e of the element's usual density.
std::optional<DensityEffect> dominant_element_fit(Material const& material) {
  double atoms = 0;
  for (Constituent const& part : material.constituents) atoms += material.atom_density(part);

  for (Constituent const& part : material.constituents) {
    if (material.atom_density(part) / atoms <= 0.9) continue;
    MaterialRecipe const& usual = detail::elemental_recipe(part.z);
    auto const* const fit = detail::find_sternheimer_fit(usual.name);
    double const rarefaction = std::log(usual.density / material.density);
    if (fit != nullptr && std::abs(rarefaction) <= 1) {
      return shifted(fit->density_effect, rarefaction);
    }
  }
  return std::nullopt;
}

// The general formulae of Sternheimer and Peierls, Phys. Rev. B 3 (1971) 3681. Pure hydrogen and
// helium have shapes of their own.

DensityEffect general_condensed(double c, double mean_excitation, int sole_z) {
  if (sole_z == 1) return {.c = c, .x0 = 0.425, .x1 = 2, .m = 5.949};
  if (mean_excitation < 100 * units::ev) {
    return {.c = c, .x0 = c < 3.681 ? 0.2 : 0.326 * c - 1, .x1 = 2, .m = 3};
  }
  return {.c = c, .x0 = c < 5.215 ? 0.2 : 0.326 * c - 1.5, .x1 = 3, .m = 3};
}

DensityEffect general_gas(double c, int sole_z) {
  if (sole_z == 1) return {.c = c, .x0 = 1.837, .x1 = 3, .m = 4.754};
  if (sole_z == 2) return {.c = c, .x0 = 2.191, .x1 = 3, .m = 3.297};

  constexpr std::array<std::array<double, 3>, 6> bands{
      {{10, 1.6, 4}, {10.5, 1.7, 4}, {11, 1.8, 4}, {11.5, 1.9, 4}, {12.25, 2, 4}, {13.804, 2, 5}}};
  for (auto const& [highest_c, x0, x1] : bands) {
    if (c <= highest_c) return {.c = c, .x0 = x0, .x1 = x1, .m = 3};
  }
  return {.c = c, .x0 = 0.326 * c - 2.5, .x1 = 5, .m = 3};
}

/// The parameters of a material that has no fit of its own.
detail::Ionisation estimate_ionisation(Material const& material, MatterState state) {
  double const mean_excitation = additive_mean_excitation(material);
  int const sole_z = sole_element(material);
  bool const liquid_hydrogen = sole_z == 1 && state == MatterState::liquid;
  if (auto const fit = dominant_element_fit(material); fit && !liquid_hydrogen) {
    return {mean_excitation, *fit};
  }
  double const plasma_energy =
      hbar_c * std::sqrt(4 * pi * electron_radius * material.electron_density);
  double const c = 1 + 2 * std::log(mean_excitation / plasma_energy);
  return {mean_excitation, state == MatterState::gas
                               ? general_gas(c, sole_z)
                               : general_condensed(c, mean_excitation, sole_z)};
}

}  // namespace

double DensityEffect::operator()(double x) const {
  if (x < x0) return delta0 * std::exp(two_ln10 * (x - x0));
  double const asymptote = two_ln10 * x - c;
  return x < x1 ? asymptote + a * std::pow(x1 - x, m) : asymptote;
}

detail::Ionisation detail::derive_ionisation(Material const& material,
                                             MaterialRecipe const& recipe) {
  MatterState const state = state_of(recipe);
  SternheimerFit const* const fit = find_sternheimer_fit(material.name);
  auto [mean_excitation, effect] = fit != nullptr
                                       ? Ionisation{fit->mean_excitation, fit->density_effect}
                                       : estimate_ionisation(material, state);

  // A gas is corrected for its departure from a recipe's default conditions. As in Geant4, that
  // holds even where the parameters already follow from its actual density.
  if (state == MatterState::gas) {
    MaterialRecipe const normal;
    double const expansion =
        (recipe.temperature / normal.temperature) * (normal.pressure / recipe.pressure);
    effect = shifted(effect, std::log(expansion));
  }

  // In an insulator delta vanishes at x0, which fixes a.
  if (effect.delta0 == 0) {
    effect.a = (effect.c - two_ln10 * effect.x0) / std::pow(effect.x1 - effect.x0, effect.m);
  }

  if (recipe.mean_excitation && *recipe.mean_excitation > 0) {
    effect = shifted(effect, 2 * std::log(*recipe.mean_excitation / mean_excitation));
    mean_excitation = *recipe.mean_excitation;
  }
  return {mean_excitation, effect};
}

}  // namespace fluence::transport
