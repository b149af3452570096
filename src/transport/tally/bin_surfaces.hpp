#pragma once

#include "transport/tally/named_view.hpp"
#include "transport/tally/profile.hpp"

namespace fluence::transport {

/// The surfaces between the bins of meshes and profiles, which are boundaries to a charged track.
///
/// A step stands for a winding path, and may be far longer than a bin. If it ignored the bins, it
/// would put their energy along one straight line. So it treats them as a second geometry, as in
/// Geant4's parallel worlds, and a tally gives what real volumes in their place would.
///
/// In a volume that is thin beside the bins, such as a calorimeter's layer, steps are short
/// already. There they cross these surfaces, and each deposit is shared among the bins along its
/// step.
struct BinSurfaces {
  static constexpr bool exist = true;

  NamedView const& named;
  Scoring const& scoring;
  Ray axis;  ///< of the profiles, if there are any

  /// A distance within which a point meets none.
  FLUENCE_FUNCTION double safety(Vec3 point) const {
    double nearest = infinity;
    if (scoring.has_profile()) nearest = profile_safety(scoring, axis, named.edges, point);
    for (MeshTally const& tally : named.meshes) {
      nearest = min(nearest, tally.mesh.safety(point, named.edges));
    }
    return nearest;
  }

  /// How far a ray goes to be just past the first, or `limit`.
  FLUENCE_FUNCTION double distance(Ray ray, double limit) const {
    double nearest = limit;
    if (scoring.has_profile()) nearest *= part_in_profile(scoring, axis, named.edges, ray, limit);
    for (MeshTally const& tally : named.meshes) {
      nearest *= tally.mesh.part_in_first_voxel(ray, nearest, named.edges);
    }
    return nearest < limit ? min(limit, nearest + 2 * push_at(ray.at(nearest))) : limit;
  }

  /// These are static, since a call that took `this` would move the caller's track out of
  /// registers.
  FLUENCE_OUTLINED static double profile_safety(Scoring const& bins, Ray line, EdgeTable table,
                                                Vec3 point) {
    return Profile(bins, line, table).safety(point);
  }

  FLUENCE_OUTLINED static double part_in_profile(Scoring const& bins, Ray line, EdgeTable table,
                                                 Ray ray, double length) {
    return Profile(bins, line, table).part_in_first_bin(ray, length);
  }
};

/// Takes their place in a run that has no bins, at no cost.
struct NoBinSurfaces {
  static constexpr bool exist = false;
};

}  // namespace fluence::transport
