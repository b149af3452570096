// Seeds: test/radiation/mesh/data/*.msh
#include <algorithm>
#include <stdexcept>

#include "radiation/mesh/corners.hpp"
#include "radiation/mesh/gmsh.hpp"
#include "radiation/mesh/share.hpp"
#include "radiation/mesh/topology.hpp"
#include "support/files.hpp"
#include "support/fuzz.hpp"

namespace fluence::test {
namespace {

using namespace radiation;

void require(bool holds, char const* what) {
  if (!holds) throw std::logic_error(what);
}

void require_sound(Mesh const& mesh) {
  for (std::uint32_t z = 0; z < mesh.zones.size(); ++z) {
    Zone const& zone = mesh.zones[z];
    ZoneGeometry const geometry = geometry_of(mesh, zone);
    require(std::isfinite(geometry.volume + norm(geometry.centre)), "a zone is not finite");
    for (int c = 0; c < corner_count(zone.shape); ++c) {
      require(geometry.corners[c].volume > 0, "a corner has no volume");
    }
    for (std::uint32_t const other : zone.neighbours) {
      require(other == no_zone || std::ranges::count(mesh.zones.at(other).neighbours, z) > 0,
              "a zone is not its neighbour's neighbour");
    }
  }
  for (NamedSet const& boundary : mesh.boundaries) {
    for (FaceId const face : boundary.members) {
      require(mesh.zones.at(zone_of(face)).neighbours[face_of(face)] == no_zone,
              "a boundary has an interior face");
    }
  }
}

}  // namespace

/// A mesh that is accepted is sound, and so is a rank's share of it.
void fuzz(std::string_view bytes) {
  static Scratch const scratch;
  std::filesystem::path const file = scratch.write("m.msh", bytes);
  Mesh const mesh = read_gmsh(file);
  require_sound(mesh);
  require_sound(take_share(StoredMesh(mesh)).first);
  if (mesh.geometry != Geometry::xy) return;
  require_sound(read_gmsh(file, 1, parallel::World::alone(), {}, Geometry::rz).first);
}

}  // namespace fluence::test
