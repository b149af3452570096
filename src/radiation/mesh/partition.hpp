#pragma once

#include <algorithm>
#include <span>

#include "parallel/world.hpp"
#include "radiation/mesh/mesh.hpp"

namespace fluence::radiation {

/// What the partition needs of a zone.
struct ZoneSite {
  Vec3 place;  ///< in any coordinates that keep neighbours near
  Vec3 low;    ///< the corners of the box round it
  Vec3 high;
  std::uint32_t number = 0;   ///< in the whole mesh
  std::uint32_t corners = 0;  ///< 0 if it only repeats another site
};

/// In seconds, for a sweep of all angles and groups. By default only the shared faces count.
struct PartitionCosts {
  double corner = 0;
  double hyperplane = 0;   ///< the least that one takes
  double message = 0;      ///< its latency
  double face_copy = 1;    ///< of a shared face, into messages and out of them
  double face_wire = 0;    ///< of that on the network
  bool is_polled = false;  ///< whether a message also waits for a hyperplane to be swept
};

/// How many parts lie along x, y and z. If their product is more than the ranks, some rows are
/// short.
using ProcessGrid = std::array<int, 3>;

struct MeshExtent {
  std::array<double, 3> zones{};  ///< that a line along x, y or z passes through, on average
  double corners = 0;

  int dimensions() const { return max<int>(3 - std::ranges::count(zones, 1), 1); }
};

MeshExtent extent_of(std::span<ZoneSite const> sites, parallel::World const& world);

/// The one that the cost model finds fastest.
ProcessGrid choose_grid(MeshExtent const& mesh, int parts, PartitionCosts const& costs);

struct Partition {
  ProcessGrid grid{1, 1, 1};
  std::vector<int> owners;  ///< of each site
};

/// Cuts a mesh into slabs along x, each of those into rows along y, and each of those into blocks,
/// with nearly equal numbers of corners. Flux then seldom comes back to a part that it has left.
/// Every rank gives some of the zones, and all call this together. For a simulation, each zone may
/// stand for `refinement` zones along each axis that has more than one.
Partition partition(std::span<ZoneSite const> sites, int parts, PartitionCosts const& costs = {},
                    parallel::World const& world = parallel::World::alone(), double refinement = 1);

}  // namespace fluence::radiation
