#pragma once

#include "radiation/problem/material_layout.hpp"

namespace fluence::radiation {

/// Gives the problem a Material for each recipe, their heat capacities, and what differs between
/// their zones. Its boundaries must be known. All ranks call this together.
void build_materials(std::vector<Recipe> const& recipes, parallel::World const& world,
                     Problem& problem);

}  // namespace fluence::radiation
