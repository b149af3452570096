#pragma once

#include <string_view>
#include <vector>

#include "transport/material/material.hpp"

/// The tables of elements, predefined materials and density-effect parameters.
namespace fluence::transport::detail {

struct Element {
  std::string_view symbol;
  double molar_mass = 0;  ///< g/mol
};

/// The elements in order, from hydrogen.
std::vector<Element> const& elements();

/// The recipes of the materials that Geant4 predefines.
std::vector<MaterialRecipe> const& predefined_recipes();

/// The predefined material of this name, or null.
MaterialRecipe const* find_recipe(std::string_view name);

/// The predefined material that is an element in its usual form.
MaterialRecipe const& elemental_recipe(int z);

/// A fit by Sternheimer, Berger and Seltzer, At. Data Nucl. Data Tables 30 (1984) 261.
struct SternheimerFit {
  std::string_view name;       ///< of the predefined material
  double mean_excitation = 0;  ///< MeV; the value that the fit assumes
  DensityEffect density_effect;
};

/// The fit for the material of this name, or null.
SternheimerFit const* find_sternheimer_fit(std::string_view name);

}  // namespace fluence::transport::detail
