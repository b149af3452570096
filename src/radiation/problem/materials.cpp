#include "radiation/problem/materials.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "core/units.hpp"
#include "radiation/mesh/corners.hpp"

namespace fluence::radiation {
namespace {

using io::Section;

MaterialEntry read_entry(Section const& input, Problem& problem) {
  input.allow({"region", "absorption", "scattering", "heat_capacity", "temperature",
               "radiation_temperature", "source", "source_window"});
  MaterialEntry entry{input, read_region(input)};
  auto const opacity = [&](char const* key) {
    return std::make_shared<OpacityLaw const>(read_opacity(input, key, problem));
  };
  if (input.has("absorption")) entry.absorption = opacity("absorption");
  if (input.has("scattering")) entry.scattering = opacity("scattering");
  if (input.has("heat_capacity")) entry.heat_capacity = read_heat_capacity(input, problem);
  if (input.has("temperature")) entry.temperature = read_temperature(input, "temperature");
  if (input.has("radiation_temperature")) {
    entry.radiation_temperature = read_temperature(input, "radiation_temperature");
  }
  if (input.has("source")) entry.source = read_source(input, problem);
  if (input.has("source_window")) entry.source_window = read_source_window(input, problem);
  return entry;
}

/// The entry from which some zones take each key; null where none gives it.
struct Recipe {
  MaterialEntry const* absorption = nullptr;
  MaterialEntry const* scattering = nullptr;
  MaterialEntry const* heat_capacity = nullptr;
  MaterialEntry const* temperature = nullptr;
  MaterialEntry const* radiation_temperature = nullptr;
  MaterialEntry const* source = nullptr;
  MaterialEntry const* source_window = nullptr;

  std::array<MaterialEntry const*, 7> identity() const {
    return {absorption, scattering,   heat_capacity, temperature, radiation_temperature,
            source,     source_window};
  }
};

Recipe overridden(Recipe recipe, MaterialEntry const& entry) {
  if (entry.absorption) recipe.absorption = &entry;
  if (entry.scattering) recipe.scattering = &entry;
  if (entry.heat_capacity) recipe.heat_capacity = &entry;
  if (entry.temperature) recipe.temperature = &entry;
  if (entry.radiation_temperature) recipe.radiation_temperature = &entry;
  if (entry.source) recipe.source = &entry;
  if (entry.source_window) recipe.source_window = &entry;
  return recipe;
}

/// The outcome of a run of entries. Layer 0 is that of no entry at all.
struct Layer {
  Recipe recipe;
  MaterialEntry const* top = nullptr;
};

struct Layout {
  std::vector<Layer> layers;
  std::vector<std::uint32_t> zone_layer;
};

/// The layers are those of the whole mesh, so that all ranks number them alike. A layer that an
/// entry covers wholly is changed in place, so that there are never more layers than zones.
Layout lay_out(std::vector<MaterialEntry> const& entries, Mesh const& mesh,
               parallel::World const& world) {
  Layout layout{{Layer{}}, std::vector<std::uint32_t>(mesh.zones.size())};
  std::vector<double> sizes{static_cast<double>(mesh.zones.size())};  // of the layers, on this rank
  ZoneFinder finder(mesh);
  for (MaterialEntry const& entry : entries) {
    std::vector<std::uint32_t> const zones = finder.zones_in(entry.region, entry.input);
    std::vector<double> covered(sizes.size());
    std::vector<double> left = sizes;
    for (std::uint32_t const zone : zones) {
      ++covered[layout.zone_layer[zone]];
      --left[layout.zone_layer[zone]];
    }
    world.largest(covered);
    world.largest(left);
    if (std::ranges::max(covered) == 0) {
      entry.input.refuse("region", "holds no zone",
                         "make it cover the centroid of at least one, or remove the entry");
    }
    std::vector<std::uint32_t> above(covered.size());
    for (std::size_t layer = 0; layer < above.size(); ++layer) {
      if (covered[layer] == 0) continue;
      Layer const next{overridden(layout.layers[layer].recipe, entry), &entry};
      above[layer] = layer > 0 && left[layer] == 0 ? layer : layout.layers.size();
      if (above[layer] == layout.layers.size()) layout.layers.emplace_back();
      layout.layers[above[layer]] = next;
    }
    sizes.resize(layout.layers.size());
    for (std::uint32_t const zone : zones) {
      std::uint32_t& layer = layout.zone_layer[zone];
      --sizes[layer];
      layer = above[layer];
      ++sizes[layer];
    }
  }
  return layout;
}

/// The first zone of the whole mesh that has each layer on top, and that layer, in order.
std::map<std::uint32_t, std::uint32_t> top_layers(Layout const& layout, Share const& share,
                                                  parallel::World const& world) {
  std::vector<double> from_end(layout.layers.size());
  for (std::size_t zone = layout.zone_layer.size(); zone-- > 0;) {
    from_end[layout.zone_layer[zone]] = share.whole.zones - share.zone_numbers[zone];
  }
  world.largest(from_end);
  std::map<std::uint32_t, std::uint32_t> tops;
  for (std::uint32_t layer = 0; layer < from_end.size(); ++layer) {
    if (from_end[layer] > 0) tops[share.whole.zones - from_end[layer]] = layer;
  }
  return tops;
}

[[noreturn]] void refuse_bare_zone(std::uint32_t number, Layout const& layout,
                                   Problem const& problem, parallel::World const& world,
                                   Section const& first_entry) {
  Share const& share = problem.share;
  std::array<double, 4> facts{};
  if (share.owns_number(number)) {
    Vec3 const centre =
        geometry_of(problem.mesh, problem.mesh.zones[share.place_of(number)]).centre;
    facts = {0, centre.x, centre.y, centre.z};
  }
  for (std::size_t zone = 0; zone < layout.zone_layer.size(); ++zone) {
    if (share.owns(zone) && layout.zone_layer[zone] == 0) ++facts[0];
  }
  world.sum(facts);
  auto const [bare, x, y, z] = facts;
  throw InputError(
      first_entry.where("region"),
      fmt::format("no [[material]] covers {} of the {} zones, such as the one at {:g} {:g} {:g} cm",
                  bare, share.whole.zones, x, y, z),
      "start with an entry whose region is \"all\"");
}

/// Refuses a material that lacks what a time-dependent problem needs.
void require_state(Layer const& layer) {
  Recipe const& recipe = layer.recipe;
  if (recipe.temperature == nullptr) {
    layer.top->input.refuse("temperature", "",
                            "give the temperature at the start, as in \"0.01 keV\"");
  }
  bool const absorbs = recipe.absorption != nullptr && !recipe.absorption->absorption->is_zero();
  if (absorbs && recipe.heat_capacity == nullptr) {
    recipe.absorption->input.refuse("heat_capacity", "",
                                    "give one in GJ/cm^3/keV, since this material absorbs");
  }
}

/// `zero` stands for an opacity that no entry gives.
Material make_material(Layer const& layer, std::shared_ptr<OpacityLaw const> const& zero,
                       std::uint32_t groups) {
  Recipe const& from = layer.recipe;
  Material material;
  material.absorption = from.absorption ? from.absorption->absorption : zero;
  material.scattering = from.scattering ? from.scattering->scattering : zero;
  material.temperature = from.temperature ? *from.temperature->temperature : 0;
  material.radiation_temperature = from.radiation_temperature
                                       ? *from.radiation_temperature->radiation_temperature
                                       : material.temperature;
  material.heat_capacity_at =
      (from.heat_capacity ? from.heat_capacity : layer.top)->input.where("heat_capacity");
  if (from.heat_capacity) material.heat_table = from.heat_capacity->heat_capacity->table;
  if (from.source) {
    material.source = (*from.source->source)(from.source_window ? *from.source_window->source_window
                                                                : Interval{0, infinity});
  } else {
    material.source = [](double, double, std::span<double> rates) {
      std::fill(rates.begin(), rates.end(), 0);
    };
  }

  // A formula that fails at the start is refused now, so that `fluence check` finds it.
  std::vector<double> opacities(groups);
  material.absorption->fill(material.temperature, opacities);
  material.scattering->fill(material.temperature, opacities);
  return material;
}

/// Tabulates the heat capacity of the problem's newest material, which `entry` gives.
/// `first_users` has the first material that took its heat capacity from each entry.
void add_heat(MaterialEntry const* entry, Problem& problem,
              std::map<MaterialEntry const*, std::uint32_t>& first_users) {
  auto const [first, is_new] = first_users.try_emplace(entry, problem.materials.size() - 1);
  if (!is_new) problem.heat.repeat(first->second);
  if (entry == nullptr) {
    if (is_new) problem.heat.add(HeatCapacity{}.at);
    return;
  }
  try {
    if (is_new) problem.heat.add(entry->heat_capacity->at, entry->heat_capacity->kinks);
  } catch (std::invalid_argument const& fault) {
    entry->input.refuse("heat_capacity", fmt::format("gives no energy: {}", fault.what()),
                        "keep it from being negative, and its integral from T = 0 finite");
  }
  double const hottest = problem.heat.hottest(problem.materials.size() - 1);
  double const temperature = problem.materials.back().temperature;
  if (problem.time && temperature > hottest) {
    entry->input.refuse(
        "heat_capacity", fmt::format("is negative or not a number above {:g} keV", hottest),
        fmt::format("make it valid from 0 to beyond the starting {:g} keV", temperature));
  }
}

/// Writes a default only into entries where it cannot override what an earlier one gives.
void write_defaults(std::vector<MaterialEntry> const& entries) {
  auto const write = [&](char const* key, auto const& value) {
    for (MaterialEntry const& entry : entries) {
      if (entry.input.has(key)) return;
      entry.input.set_default(key, value);
    }
  };
  for (char const* key : {"absorption", "scattering", "heat_capacity", "source"}) write(key, 0.0);
  write("temperature", "0 keV");

  // Once any entry gives a radiation temperature, the others' depend on how the regions overlap.
  auto const gives = [](auto const& entry) { return entry.radiation_temperature.has_value(); };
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
  Layout const layout = lay_out(entries, problem.mesh, world);
  auto const tops = top_layers(layout, problem.share, world);
  for (auto const& [zone, index] : tops) {
    if (index == 0) refuse_bare_zone(zone, layout, problem, world, entries.front().input);
  }

  auto const zero =
      std::make_shared<OpacityLaw const>(OpacityLaw(entries.front().input, "", {0}, {0}));
  std::map<decltype(Recipe{}.identity()), std::uint32_t> material_of;
  std::map<MaterialEntry const*, std::uint32_t> first_users;
  std::vector<std::uint32_t> layer_material(layout.layers.size());
  for (auto const& [zone, index] : tops) {
    Layer const& layer = layout.layers[index];
    auto const [material, is_new] =
        material_of.try_emplace(layer.recipe.identity(), material_of.size());
    layer_material[index] = material->second;
    if (!is_new) continue;
    if (problem.time) require_state(layer);
    problem.materials.push_back(make_material(layer, zero, problem.groups()));
    add_heat(layer.recipe.heat_capacity, problem, first_users);
  }
  problem.zone_material = layout.zone_layer;
  for (std::uint32_t& index : problem.zone_material) index = layer_material[index];
  write_defaults(entries);
}

}  // namespace fluence::radiation
