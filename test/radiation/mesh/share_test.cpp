#include <algorithm>

#include "radiation/mesh/generate.hpp"
#include "radiation/mesh/topology.hpp"
#include "support/catch.hpp"

namespace fluence::test {
namespace {

using namespace radiation;

parallel::World const& all_ranks() {
  static parallel::World const world;
  return world;
}

/// The members of a set that are this rank's own, as the whole mesh numbers them.
std::vector<std::uint32_t> own_members(NamedSet const& set, std::uint32_t per_zone,
                                       Share const& share, Share const& numbered_by) {
  std::vector<std::uint32_t> members;
  for (std::uint32_t const member : set.members) {
    std::uint32_t const zone = numbered_by.zone_numbers[member / per_zone];
    if (share.owns_number(zone)) members.push_back(zone * per_zone + member % per_zone);
  }
  return members;
}

/// A rank's own zones must be just as they are in the mesh that one rank has whole.
void check_part(std::pair<Mesh, Share> const& part, std::pair<Mesh, Share> const& all) {
  auto const& [mesh, share] = part;
  auto const& [whole, whole_share] = all;
  CHECK(share.whole.zones == whole.zones.size());
  CHECK(share.whole.nodes == whole.nodes.size());
  CHECK(share.whole.corners == corners_in(whole));
  CHECK(mesh.warnings == whole.warnings);

  std::vector<double> owners(whole.zones.size());
  int wrong = 0;
  for (std::size_t z = 0; z < mesh.zones.size(); ++z) {
    if (!share.owns(z)) continue;
    ++owners.at(share.zone_numbers[z]);
    Zone const& original = whole.zones[share.zone_numbers[z]];
    for (int c = 0; c < corner_count(original.shape); ++c) {
      std::uint32_t const node = mesh.zones[z].nodes[c];
      wrong += share.node_numbers.at(node) != original.nodes[c];
      wrong += norm(mesh.nodes.at(node) - whole.nodes[original.nodes[c]]) != 0;
    }
    for (int face = 0; face < most_faces; ++face) {
      std::uint32_t const other = mesh.zones[z].neighbours[face];
      wrong += (other == no_zone ? other : share.zone_numbers[other]) != original.neighbours[face];
    }
  }
  CHECK(wrong == 0);
  all_ranks().sum(owners);
  CHECK(owners == std::vector(owners.size(), 1.0));

  for (auto const& [sets, per_zone] :
       {std::pair{&Mesh::regions, 1}, {&Mesh::boundaries, most_faces}}) {
    REQUIRE((mesh.*sets).size() == (whole.*sets).size());
    for (std::size_t i = 0; i < (mesh.*sets).size(); ++i) {
      CHECK((mesh.*sets)[i].name == (whole.*sets)[i].name);
      CHECK(own_members((mesh.*sets)[i], per_zone, share, share) ==
            own_members((whole.*sets)[i], per_zone, share, whole_share));
    }
  }
}

}  // namespace

TEST_CASE("Ranks hold their own zones and those around them, and together the whole mesh") {
  for (auto const& source :
       {define_box({16, 12, 10}, {1, 2, 3}, {1, 4, 1}), define_sphere(2000, 1)}) {
    std::pair const part = take_share(*source, all_ranks());
    CHECK(part.first.zones.size() < 2 * source->counts().zones / all_ranks().size());
    check_part(part, take_share(*source));
  }
}

}  // namespace fluence::test
