#include <fmt/format.h>

#include <algorithm>

#include "core/error.hpp"
#include "radiation/mesh/generate.hpp"
#include "radiation/mesh/gmsh.hpp"
#include "radiation/mesh/topology.hpp"
#include "support/catch.hpp"
#include "support/files.hpp"

namespace fluence::test {
namespace {

using namespace radiation;

parallel::World const& all_ranks() {
  static parallel::World const world;
  return world;
}

/// The members of a set that this rank must know, as the whole mesh numbers them: the faces of its
/// own zones, and all the zones that it holds.
std::vector<std::uint32_t> known_members(NamedSet const& set, std::uint32_t per_zone,
                                         Share const& share, Share const& numbered_by) {
  std::vector<std::uint32_t> members;
  for (std::uint32_t const member : set.members) {
    std::uint32_t const zone = numbered_by.zone_numbers[member / per_zone];
    bool const is_held = std::ranges::binary_search(share.zone_numbers, zone);
    if (per_zone == 1 ? is_held : share.owns_number(zone))
      members.push_back(zone * per_zone + member % per_zone);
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
      CHECK(known_members((mesh.*sets)[i], per_zone, share, share) ==
            known_members((whole.*sets)[i], per_zone, share, whole_share));
    }
  }
}

/// As MSH 4.1, with a group of its own for each of some boxes of `n` zones along each edge, whose
/// lowest corners are given. They share no nodes.
std::string boxes_text(std::uint32_t n, std::vector<Vec3> const& origins) {
  Mesh const box = make_box({n, n, n}, {1, 1, 1});
  std::size_t const count = origins.size();
  std::string entities = fmt::format("0 0 0 {}\n", count);
  std::string nodes = fmt::format("{0} {1} 1 {1}\n", count, count * box.nodes.size());
  std::string elements = fmt::format("{0} {1} 1 {1}\n", count, count * box.zones.size());
  for (std::size_t i = 0; i < count; ++i) {
    std::size_t const first = i * box.nodes.size() + 1;
    entities += fmt::format("{0} 0 0 0 1 1 1 1 {0} 0\n", i + 1);
    nodes += fmt::format("3 {} 0 {}\n", i + 1, box.nodes.size());
    for (std::size_t k = 0; k < box.nodes.size(); ++k) nodes += fmt::format("{}\n", first + k);
    for (Vec3 const node : box.nodes) {
      Vec3 const point = node + origins[i];
      nodes += fmt::format("{} {} {}\n", point.x, point.y, point.z);
    }
    elements += fmt::format("3 {} 5 {}", i + 1, box.zones.size());
    for (std::size_t z = 0; z < box.zones.size(); ++z) {
      elements += fmt::format("\n{}", i * box.zones.size() + z + 1);
      for (std::uint32_t const node : box.zones[z].nodes)
        elements += fmt::format(" {}", first + node);
    }
    elements += "\n";
  }
  return fmt::format(
      "$MeshFormat\n4.1 0 8\n$EndMeshFormat\n$Entities\n{}$EndEntities\n"
      "$Nodes\n{}$EndNodes\n$Elements\n{}$EndElements\n",
      entities, nodes, elements);
}

/// As MSH 2, with a group for each layer of a box, and `gap` within each record.
std::string old_box_text(std::uint32_t n, char const* gap) {
  Mesh const box = make_box({n, n, n}, {1, 1, 1});
  std::string text =
      fmt::format("$MeshFormat\n2.2 0 8\n$EndMeshFormat\n$Nodes\n{}\n", box.nodes.size());
  for (std::size_t k = 0; k < box.nodes.size(); ++k) {
    Vec3 const node = box.nodes[k];
    text += fmt::format("{} {}{} {} {} # node 1 2\n", k + 1, gap, node.x, node.y, node.z);
  }
  text += fmt::format("$EndNodes\n$Elements\n{}\n", box.zones.size());
  for (std::size_t z = 0; z < box.zones.size(); ++z) {
    text += fmt::format("{} 5 2 {} 1{}", z + 1, 1 + z / n / n, gap);
    for (std::uint32_t const node : box.zones[z].nodes) text += fmt::format(" {}", node + 1);
    text += z % 7 == 0 ? "\n\n// 1 2 3\n" : "\n";
  }
  return text + "$EndElements\n";
}

/// The same in binary, with `series` elements after each header. `labels(z)` is how many the series
/// that begins with zone z has.
template <class Labels>
std::string old_box_bytes(std::uint32_t n, std::size_t series, Labels const& labels) {
  Mesh const box = make_box({n, n, n}, {1, 1, 1});
  std::string bytes = "$MeshFormat\n2.2 1 8\n";
  auto const put = [&](auto value) {
    bytes.append(reinterpret_cast<char*>(&value), sizeof(value));
  };
  auto const put_integers = [&](std::initializer_list<std::size_t> values) {
    for (std::size_t const value : values) put(static_cast<std::int32_t>(value));
  };
  put_integers({1});
  bytes += fmt::format("\n$EndMeshFormat\n$Nodes\n{}\n", box.nodes.size());
  for (std::size_t k = 0; k < box.nodes.size(); ++k) {
    put_integers({k + 1});
    put(box.nodes[k]);
  }
  bytes += fmt::format("\n$EndNodes\n$Elements\n{}\n", box.zones.size());
  for (std::size_t z = 0; z < box.zones.size(); ++z) {
    std::size_t const count = labels(z - z % series);
    if (z % series == 0) put_integers({5, std::min(series, box.zones.size() - z), count});
    put_integers({z + 1, 1 + z / n / n});
    for (std::size_t label = 1; label < count; ++label) put_integers({1});
    for (std::uint32_t const node : box.zones[z].nodes) put_integers({node + 1});
  }
  return bytes + "\n$EndElements\n";
}

/// The ranks together must get the mesh that one gets alone, or its error. Returns that.
std::string check_file(std::filesystem::path const& file) {
  CAPTURE(file);
  std::optional<std::pair<Mesh, Share>> whole;
  try {
    whole = read_gmsh(file, 1, parallel::World::alone());
  } catch (InputError const&) {
    try {
      read_gmsh(file, 1, all_ranks());
    } catch (InputError const& together) {
      return together.what();
    }
    FAIL("only one rank alone refuses it");
  }
  check_part(read_gmsh(file, 1, all_ranks()), *whole);
  return {};
}

}  // namespace

TEST_CASE("Ranks read every format of Gmsh's in parts") {
  std::vector<std::filesystem::path> files{source_path("inputs/radiation/ball.msh")};
  for (auto const& entry :
       std::filesystem::directory_iterator(source_path("test/radiation/mesh/data"))) {
    if (entry.path().extension() == ".msh") files.push_back(entry.path());
  }
  std::ranges::sort(files);
  std::size_t refused = 0;
  for (auto const& file : files) refused += check_file(file).empty() ? 0 : 1;
  CHECK(refused <= 2);  // one is a lone partition, and one may be in pieces
}

TEST_CASE("Ranks skip each other's text, and find the faults that lie between them") {
  Scratch const scratch;
  auto const fault = [&](std::string const& text) {
    return check_file(scratch.write("m.msh", text));
  };
  std::string const large = boxes_text(20, {{0, 0, 0}});
  CHECK(fault(large).empty());
  CHECK(fault(large + "# a remark\n").empty());
  CHECK_THAT(fault(large.substr(0, large.size() - 9000)),
             mentions("the file ends inside $Elements"));
  std::string damaged = large;
  damaged.replace(damaged.rfind("\n7000 "), 7, "\n7000 x");
  CHECK_THAT(fault(damaged), mentions("m.msh:25536: expected a count or a tag"));

  std::string old = old_box_text(13, "");
  CHECK(fault(old).empty());
  CHECK(fault(old_box_text(13, "\n")).empty());
  old.replace(old.rfind("\n2000 5"), 7, "\n2000 x");
  CHECK_THAT(fault(old), mentions("m.msh:5324: expected an integer"));

  // With three ranks, each has one box.
  CHECK(fault(boxes_text(3, {{0, 0, 0}, {1, 0, 0}, {2, 0, 0}})).empty());
  CHECK_THAT(fault(boxes_text(3, {{0, 0, 0}, {2, 0, 0}, {3, 0.1, 0}})),
             mentions("they overlap, or touch"));
}

TEST_CASE("Ranks skip each other's binary records, however they are grouped") {
  Scratch const scratch;
  auto const fault = [&](std::size_t series, auto const& labels, std::size_t cut = 0) {
    std::string const bytes = old_box_bytes(7, series, labels);
    return check_file(scratch.write("m.msh", bytes.substr(0, bytes.size() - cut)));
  };
  auto const two = [](std::size_t) { return 2; };
  for (std::size_t const series : {1, 10, 343}) {
    CAPTURE(series);
    CHECK(fault(series, two).empty());
    CHECK(fault(series, [](std::size_t z) { return z < 200 ? 1 : 2; }).empty());
    CHECK(fault(series, [](std::size_t z) { return 1 + z % 3; }).empty());
    CHECK_THAT(fault(series, two, 900), mentions("truncated"));
  }
  // A long record and a short one leave those after them where they were.
  CHECK(fault(1, [](std::size_t z) { return z == 100 ? 3 : z == 120 ? 1 : 2; }).empty());
}

TEST_CASE("Ranks hold their own zones and those around them, and together the whole mesh") {
  for (auto const& source :
       {define_box({16, 12, 10}, {1, 2, 3}, {1, 4, 1}), define_sphere(2000, 1)}) {
    std::pair const part = take_share(*source, all_ranks());
    CHECK(part.first.zones.size() < 2 * source->counts().zones / all_ranks().size());
    check_part(part, take_share(*source));
  }
}

}  // namespace fluence::test
