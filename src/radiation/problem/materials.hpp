#pragma once

#include "radiation/problem/properties.hpp"
#include "radiation/problem/regions.hpp"

namespace fluence::radiation {

/// One [[material]]. What it leaves out comes from the earlier entries that cover the same zones.
struct MaterialEntry {
  io::Section input;
  Region region;
  std::shared_ptr<OpacityLaw const> absorption = {};
  std::shared_ptr<OpacityLaw const> scattering = {};
  std::optional<HeatCapacity> heat_capacity = {};
  std::optional<double> temperature = {};
  std::optional<double> radiation_temperature = {};
  std::optional<SourceMaker> source = {};
  std::optional<Interval> source_window = {};
};

/// Reads all that needs no mesh. The problem's groups and time must be known.
std::vector<MaterialEntry> read_materials(io::Section const& input, Problem& problem);

/// Lays the entries over the problem's mesh, and makes a Material of each distinct outcome.
void assign_materials(std::vector<MaterialEntry> const& entries, parallel::World const& world,
                      Problem& problem);

}  // namespace fluence::radiation
