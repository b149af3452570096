#include "transport/material/catalogue.hpp"

#include <algorithm>
#include <stdexcept>
#include <string>

#include "core/units.hpp"
#include "transport/material/table_text.hpp"

namespace fluence::transport::detail {
namespace {

template <class Entry>
std::vector<Entry> read_entries(std::string_view table, Entry (*read)(TableRow const&)) {
  std::vector<Entry> entries;
  for (TableRow const& row : table_rows(table)) entries.push_back(read(row));
  return entries;
}

template <class Entry>
Entry const* find_named(std::vector<Entry> const& entries, std::string_view name) {
  auto const found = std::ranges::find(entries, name, &Entry::name);
  return found == entries.end() ? nullptr : &*found;
}

Element read_element(TableRow const& row) { return {row.words.at(1), row.number(2)}; }

MatterState read_state(std::string_view word) {
  if (word == "gas") return MatterState::gas;
  return word == "liquid" ? MatterState::liquid : MatterState::solid;
}

/// The mass fractions are left for make_material to normalise.
MaterialRecipe read_recipe(TableRow const& row) {
  MaterialRecipe recipe{.name = std::string(row.words.at(0)),
                        .density = row.number(2),
                        .constituents = {},
                        .state = read_state(row.words.at(1)),
                        .temperature = row.number(4),
                        .pressure = row.number(5)};
  if (row.number(3) > 0) recipe.mean_excitation = row.number(3) * units::ev;

  bool const counts_atoms = row.words.at(6) == "atoms";
  for (std::size_t i = 7; i < row.words.size(); i += 2) {
    auto const index =
        std::ranges::find(elements(), row.words[i], &Element::symbol) - elements().begin();
    double const molar_mass = elements().at(index).molar_mass;
    double const mass = row.number(i + 1) * (counts_atoms ? molar_mass : 1);
    recipe.constituents.push_back({static_cast<int>(index) + 1, molar_mass, mass});
  }
  return recipe;
}

SternheimerFit read_fit(TableRow const& row) {
  return {.name = row.words.at(0),
          .mean_excitation = row.number(1) * units::ev,
          .density_effect = {.c = row.number(2),
                             .x0 = row.number(3),
                             .x1 = row.number(4),
                             .a = row.number(5),
                             .m = row.number(6),
                             .delta0 = row.number(7)}};
}

}  // namespace

std::vector<Element> const& elements() {
  static auto const entries = read_entries(embedded::elements, read_element);
  return entries;
}

std::vector<MaterialRecipe> const& predefined_recipes() {
  static auto const entries = read_entries(embedded::materials, read_recipe);
  return entries;
}

MaterialRecipe const* find_recipe(std::string_view name) {
  return find_named(predefined_recipes(), name);
}

MaterialRecipe const& elemental_recipe(int z) {
  std::string const name = "G4_" + std::string(elements().at(z - 1).symbol);
  if (MaterialRecipe const* const recipe = find_recipe(name)) return *recipe;
  throw std::logic_error("data/materials.txt lacks " + name);
}

SternheimerFit const* find_sternheimer_fit(std::string_view name) {
  static auto const entries = read_entries(embedded::sternheimer, read_fit);
  return find_named(entries, name);
}

}  // namespace fluence::transport::detail
