#pragma once

#include "radiation/problem/materials.hpp"

namespace fluence::radiation {

/// The entry from which some zones take each key; null where none gives it.
struct Recipe {
  std::array<MaterialEntry const*, MaterialKey::count> from{};
  MaterialEntry const* top = nullptr;  ///< the last that covers them

  MaterialEntry const* operator[](MaterialKey::Index key) const { return from[key]; }
};

/// Lays the entries over the problem's mesh, and fills in its `zone_material`. Returns the recipe
/// of each material, which all ranks number alike.
std::vector<Recipe> lay_out_materials(std::vector<MaterialEntry> const& entries,
                                      parallel::World const& world, Problem& problem);

}  // namespace fluence::radiation
