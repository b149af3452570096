#include "radiation/problem/material_layout.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "radiation/mesh/corners.hpp"
#include "radiation/problem/regions.hpp"

namespace fluence::radiation {
namespace {

Recipe overridden(Recipe recipe, MaterialEntry const& entry) {
  for (std::size_t key = 0; key < recipe.from.size(); ++key) {
    if (entry.gives[key]) recipe.from[key] = &entry;
  }
  recipe.top = &entry;
  return recipe;
}

/// A layer is the outcome of a run of entries. Layer 0 is that of no entry at all.
struct Layout {
  std::vector<Recipe> layers;
  std::vector<std::uint32_t> zone_layer;
};

/// The layers are those of the whole mesh, so that all ranks number them alike. A layer that an
/// entry covers wholly is changed in place, so that there are never more layers than zones.
Layout lay_out(std::vector<MaterialEntry> const& entries, Mesh const& mesh,
               parallel::World const& world) {
  Layout layout{{Recipe{}}, std::vector<std::uint32_t>(mesh.zones.size())};
  std::vector<double> sizes{static_cast<double>(mesh.zones.size())};  // of the layers, on this rank
  ZoneFinder finder(mesh);
  for (MaterialEntry const& entry : entries) {
    std::vector<std::uint32_t> const zones =
        finder.zones_in(read_region(entry.input, mesh.geometry), entry.input);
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
      Recipe const next = overridden(layout.layers[layer], entry);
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
                                   io::Section const& first_entry) {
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

}  // namespace

std::vector<Recipe> lay_out_materials(std::vector<MaterialEntry> const& entries,
                                      parallel::World const& world, Problem& problem) {
  Layout const layout = lay_out(entries, problem.mesh, world);
  std::vector<Recipe> recipes;
  std::map<decltype(Recipe::from), std::uint32_t> material_of;
  std::vector<std::uint32_t> layer_material(layout.layers.size());
  for (auto const& [zone, layer] : top_layers(layout, problem.share, world)) {
    if (layer == 0) refuse_bare_zone(zone, layout, problem, world, entries.front().input);
    auto const [material, is_new] =
        material_of.try_emplace(layout.layers[layer].from, recipes.size());
    layer_material[layer] = material->second;
    if (is_new) recipes.push_back(layout.layers[layer]);
  }
  problem.zone_material = layout.zone_layer;
  for (std::uint32_t& index : problem.zone_material) index = layer_material[index];
  return recipes;
}

}  // namespace fluence::radiation
