#pragma once

#include "radiation/problem/heat_capacity.hpp"
#include "radiation/problem/opacity_file.hpp"
#include "radiation/problem/properties.hpp"
#include "radiation/problem/zone_field.hpp"

namespace fluence::radiation {

/// The keys of a [[material]] that later entries override one by one.
struct MaterialKey {
  enum Index {
    name,
    absorption,
    scattering,
    heat_capacity,
    temperature,
    temperature_of_radiation,
    density,
    source,
    source_window,
    compton,
    electron_density,
    count
  };

  static constexpr std::array<char const*, count> names{
      "name",          "absorption",      "scattering",
      "heat_capacity", "temperature",     "radiation_temperature",
      "density",       "source",          "source_window",
      "compton",       "electron_density"};
};

/// One [[material]]. What it leaves out comes from the earlier entries that cover the same zones.
struct MaterialEntry {
  io::Section input;
  std::array<bool, MaterialKey::count> gives{};
  std::string name = {};
  std::shared_ptr<OpacityLaw const> absorption = {};
  std::shared_ptr<OpacityLaw const> scattering = {};
  std::optional<OpacityFile> opacity_file = {};  ///< in place of both
  std::optional<HeatCapacity> heat_capacity = {};
  std::map<MaterialKey::Index, ZoneField> fields = {};  ///< the temperatures and densities
  bool compton = false;
  std::optional<SourceMaker> source = {};
  std::optional<Interval> source_window = {};
};

/// Reads all that needs no mesh. The problem's groups and time must be known.
std::vector<MaterialEntry> read_materials(io::Section const& input, Problem& problem);

/// Lays the entries over the problem's mesh, and makes a Material of each distinct outcome.
void assign_materials(std::vector<MaterialEntry> const& entries, parallel::World const& world,
                      Problem& problem);

}  // namespace fluence::radiation
