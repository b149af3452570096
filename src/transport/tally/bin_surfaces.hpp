#pragma once

#include "transport/tally/named_view.hpp"
#include "transport/tally/profile.hpp"

namespace fluence::transport {

/// The surfaces between the bins of meshes and profiles, which are boundaries to a charged track.
///
/// A step stands for a winding path, and may be far longer than a bin. If it ignored the bins, it
/// would put their energy along one straight line. So it treats them as a second geometry, as in
/// Geant4's parallel worlds, and a tally gives what real volumes in their place would.
struct BinSurfaces {
  static constexpr bool exist = true;

  Span<MeshTally const> meshes;
  Scoring scoring;
  Ray axis;  ///< of the profiles, if there are any

  /// A distance within which a point meets none.
  FLUENCE_OUTLINED double safety(Vec3 point) const {
    double nearest = scoring.has_profile() ? Profile(scoring, axis).safety(point) : infinity;
    for (MeshTally const& tally : meshes) nearest = min(nearest, tally.mesh.safety(point));
    return nearest;
  }

  /// How far a ray goes to be just past the first, or `limit`.
  FLUENCE_OUTLINED double distance(Ray ray, double limit) const {
    double nearest = limit;
    if (scoring.has_profile()) nearest *= Profile(scoring, axis).part_in_first_bin(ray, nearest);
    for (MeshTally const& tally : meshes) nearest *= tally.mesh.part_in_first_voxel(ray, nearest);
    return nearest < limit ? min(limit, nearest + 2 * push_at(ray.at(nearest))) : limit;
  }
};

/// Takes their place in a run that has no bins, at no cost.
struct NoBinSurfaces {
  static constexpr bool exist = false;
};

}  // namespace fluence::transport
