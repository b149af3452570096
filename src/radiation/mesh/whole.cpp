#include "radiation/mesh/whole.hpp"

#include <algorithm>

namespace fluence::radiation {
namespace {

/// The members that belong to `zones`, renumbered. Each zone has `per_zone` numbers.
std::vector<NamedSet> restricted(std::vector<NamedSet> const& sets, std::uint32_t per_zone,
                                 std::vector<std::uint32_t> const& zones) {
  std::vector<NamedSet> parts;
  for (auto const& [name, members] : sets) {
    NamedSet& part = parts.emplace_back(NamedSet{name, {}});
    for (std::uint32_t const member : members) {
      auto const zone = std::ranges::lower_bound(zones, member / per_zone);
      if (zone == zones.end() || *zone != member / per_zone) continue;
      part.members.push_back((zone - zones.begin()) * per_zone + member % per_zone);
    }
  }
  return parts;
}

}  // namespace

Vec3 StoredMesh::site(std::uint32_t zone) const {
  int const corners = corner_count(mesh_.zones[zone].shape);
  Vec3 sum;
  for (int c = 0; c < corners; ++c) sum = sum + mesh_.nodes[mesh_.zones[zone].nodes[c]];
  return (1.0 / corners) * sum;
}

void StoredMesh::name_sets(Mesh& part, std::vector<std::uint32_t> const& zones) const {
  part.regions = restricted(mesh_.regions, 1, zones);
  part.boundaries = restricted(mesh_.boundaries, most_faces, zones);
}

}  // namespace fluence::radiation
