#include "radiation/mesh/share.hpp"

#include <algorithm>

#include "radiation/mesh/connect.hpp"
#include "radiation/mesh/distribute.hpp"

namespace fluence::radiation {

std::pair<Mesh, Share> take_share(WholeMesh const& whole, parallel::World const& world,
                                  PartitionCosts const& costs) {
  std::pair held = assemble(
      with_ghosts(send_to_owners(block_of(whole, world), costs, world), world), world.rank());
  Mesh& mesh = held.first;
  Share& share = held.second;
  share.whole = whole.counts();
  mesh.geometry = whole.geometry();
  connect(mesh);
  whole.name_sets(mesh, share.zone_numbers);
  mesh.warnings = whole.warnings();

  // Another rank's zone may only seem to be on the outside.
  for (NamedSet& faces : mesh.boundaries) {
    std::erase_if(faces.members, [&](FaceId face) { return !share.owns(zone_of(face)); });
  }
  return held;
}

}  // namespace fluence::radiation
