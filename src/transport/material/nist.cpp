#include "transport/material/nist.hpp"

#include <algorithm>

#include "transport/material/catalogue.hpp"

namespace fluence::transport {

std::optional<Material> nist_material(std::string_view name) {
  // Geant4 accepts these two older spellings as well.
  if (name == "G4_NYLON-6/6") name = "G4_NYLON-6-6";
  if (name == "G4_NYLON-6/10") name = "G4_NYLON-6-10";

  MaterialRecipe const* const recipe = detail::find_recipe(name);
  if (recipe == nullptr) return std::nullopt;
  return make_material(*recipe);
}

std::vector<std::string> nist_material_names() {
  std::vector<std::string> names;
  for (MaterialRecipe const& recipe : detail::predefined_recipes()) names.push_back(recipe.name);
  return names;
}

std::optional<int> atomic_number(std::string_view symbol) {
  auto const& elements = detail::elements();
  auto const found = std::ranges::find(elements, symbol, &detail::Element::symbol);
  if (found == elements.end()) return std::nullopt;
  return static_cast<int>(found - elements.begin()) + 1;
}

double natural_molar_mass(int z) { return detail::elements().at(z - 1).molar_mass; }

}  // namespace fluence::transport
