#include "radiation/problem/regions.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <numeric>

#include "radiation/mesh/corners.hpp"

namespace fluence::radiation {
namespace {

bool is_below(Vec3 low, Vec3 high) { return low.x <= high.x && low.y <= high.y && low.z <= high.z; }

}  // namespace

Region read_region(io::Section const& entry) {
  entry.set_default("region", "all");
  if (entry.kind("region") != io::Kind::table) {
    constexpr char const* remedy =
        R"(write "all", a mesh region's name, or { min = "0 0 0 cm", max = "1 1 1 cm" })";
    if (entry.kind("region") == io::Kind::list) entry.refuse("region", "is a list", remedy);
    return {entry.texts("region", remedy)[0], {}};
  }
  io::Section const corners = entry.section("region");
  corners.allow({"min", "max"});
  Region::Box const box{corners.vector("min", io::Dimension::length, "cm"),
                        corners.vector("max", io::Dimension::length, "cm")};
  if (!is_below(box.min, box.max)) {
    corners.refuse("max", "is below min along an axis", "give the box's highest x, y and z");
  }
  return {{}, box};
}

std::vector<std::uint32_t> ZoneFinder::zones_in(Region const& region, io::Section const& entry) {
  std::vector<std::uint32_t> zones;
  // The mesh may have a region of the user's that is named ALL.
  bool const is_named = std::ranges::count(mesh_.regions, region.name, &NamedSet::name) > 0;
  if (region.box) {
    zones = zones_in(*region.box);
  } else if (region.name == "all" || (!is_named && entry.is("region", "all"))) {
    zones.resize(mesh_.zones.size());
    std::iota(zones.begin(), zones.end(), 0);
  } else {
    zones = find_set(mesh_.regions, region.name, "regions", "all", entry, "region").members;
  }
  return zones;
}

std::vector<std::uint32_t> ZoneFinder::zones_in(Region::Box const& box) {
  if (centroids_.empty()) {
    centroids_.reserve(mesh_.zones.size());
    for (Zone const& zone : mesh_.zones) {
      // Rounding must not split a layer of zones whose centroids lie on a face of the box.
      Vec3 const centre = geometry_of(mesh_, zone).centre;
      Vec3 reach;
      for (int corner = 0; corner < corner_count(zone.shape); ++corner) {
        Vec3 const node = mesh_.nodes[zone.nodes[corner]];
        reach = reach + Vec3{std::abs(node.x), std::abs(node.y), std::abs(node.z)};
      }
      centroids_.push_back({centre - 1e-14 * reach, centre + 1e-14 * reach});
    }
  }
  std::vector<std::uint32_t> zones;
  for (std::uint32_t zone = 0; zone < centroids_.size(); ++zone) {
    if (is_below(box.min, centroids_[zone].max) && is_below(centroids_[zone].min, box.max)) {
      zones.push_back(zone);
    }
  }
  return zones;
}

NamedSet const& find_set(std::vector<NamedSet> const& sets, std::string const& name,
                         std::string_view kinds, std::string const& keyword,
                         io::Section const& input, std::string const& key) {
  std::vector<std::string> names{keyword};
  for (NamedSet const& set : sets) {
    if (set.name == name) return set;
    names.push_back(set.name);
  }
  std::string const choices = fmt::format("use one of \"{}\"", fmt::join(names, "\", \""));
  input.refuse(key, fmt::format("names none of the mesh's {}", kinds),
               suggest(name, names, choices));
}

}  // namespace fluence::radiation
