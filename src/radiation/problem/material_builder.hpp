#pragma once

#include "radiation/problem/material_layout.hpp"

namespace fluence::radiation {

/// Gives the problem a Material for each recipe, their heat capacities, and what differs between
/// their zones. Its boundaries must be known. All ranks call this together.
void build_materials(std::vector<Recipe> const& recipes, parallel::World const& world,
                     Problem& problem);

/// Refuses a `key` whose table has these `densities`, if they do not cover one that a zone has.
void check_density(double density, std::vector<double> const& densities, io::Section const& input,
                   std::string const& key);

}  // namespace fluence::radiation
