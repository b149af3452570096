#include "radiation/problem/materials.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "radiation/problem/material_builder.hpp"

namespace fluence::radiation {
namespace {

using io::Dimension;
using io::Section;
using Key = MaterialKey;

/// Whether an entry gives `key`, which takes the place of these.
bool replaces(MaterialEntry& entry, char const* key, std::vector<Key::Index> const& others) {
  if (!entry.input.has(key)) return false;
  for (Key::Index const other : others) {
    if (std::exchange(entry.gives[other], true)) {
      entry.input.refuse(key, fmt::format("comes with {}", Key::names[other]), "give one of them");
    }
  }
  return true;
}

MaterialEntry read_entry(Section const& input, Problem& problem) {
  input.allow({"region", "name", "density", "absorption", "scattering", "opacity", "heat_capacity",
               "internal_energy", "temperature", "radiation_temperature", "source", "source_window",
               "compton", "electron_density"});
  MaterialEntry entry{input};
  for (std::size_t key = 0; key < Key::count; ++key) entry.gives[key] = input.has(Key::names[key]);
  auto const opacity = [&](char const* key) {
    return std::make_shared<OpacityLaw const>(read_opacity(input, key, problem));
  };
  auto const read_field = [&](Key::Index key, Dimension dimension, double limit) {
    if (!entry.gives[key]) return;
    entry.fields.emplace(key, ZoneField(input, Key::names[key], dimension, limit, problem));
  };
  if (input.has("name")) entry.name = read_name(input);
  if (input.has("absorption")) entry.absorption = opacity("absorption");
  if (input.has("scattering")) entry.scattering = opacity("scattering");
  if (replaces(entry, "opacity", {Key::absorption, Key::scattering})) {
    entry.opacity_file.emplace(input, problem);
  }
  if (input.has("heat_capacity")) entry.heat_capacity = read_heat_capacity(input, problem);
  if (replaces(entry, "internal_energy", {Key::heat_capacity})) {
    entry.heat_capacity = read_internal_energy(input, problem);
  }
  read_field(Key::temperature, Dimension::temperature, highest_temperature);
  read_field(Key::temperature_of_radiation, Dimension::temperature, highest_temperature);
  read_field(Key::density, Dimension::density, 1e20);
  read_field(Key::electron_density, Dimension::number_density, 1e40);
  entry.compton = input.has("compton") && input.flag("compton", false);
  if (entry.compton && (problem.groups() < 2 || problem.bounds[0] == 0)) {
    input.refuse("compton", "needs two or more groups, whose first bound is above 0",
                 "give such [groups]; for a change of direction alone, use scattering");
  }
  if (input.has("source"))
    entry.source = read_source(input, "source", Dimension::power_density, problem);
  if (input.has("source_window")) entry.source_window = read_source_window(input, problem);
  return entry;
}

/// Writes a default only into entries where it cannot override what an earlier one gives.
void write_defaults(std::vector<MaterialEntry> const& entries) {
  auto const write = [&](Key::Index key, auto const& value) {
    for (MaterialEntry const& entry : entries) {
      if (entry.gives[key]) return;
      entry.input.set_default(Key::names[key], value);
    }
  };
  for (auto const key : {Key::absorption, Key::scattering, Key::heat_capacity, Key::source}) {
    write(key, 0.0);
  }
  write(Key::temperature, "0 keV");

  // Once any entry gives a radiation temperature, the others' depend on how the regions overlap.
  auto const gives = [](auto const& entry) { return entry.gives[Key::temperature_of_radiation]; };
  if (std::any_of(entries.begin(), entries.end(), gives)) return;
  for (MaterialEntry const& entry : entries) {
    entry.input.copy_default("radiation_temperature", "temperature");
  }
}

}  // namespace

std::vector<MaterialEntry> read_materials(Section const& input, Problem& problem) {
  std::vector<MaterialEntry> entries;
  for (Section const& entry : input.sections("material")) {
    entries.push_back(read_entry(entry, problem));
  }
  if (entries.empty()) input.refuse("material", "", "add a [[material]] table");
  return entries;
}

void assign_materials(std::vector<MaterialEntry> const& entries, parallel::World const& world,
                      Problem& problem) {
  build_materials(lay_out_materials(entries, world, problem), world, problem);
  write_defaults(entries);
}

}  // namespace fluence::radiation
