#pragma once

#include "transport/field/field_view.hpp"
#include "transport/geometry/navigator.hpp"
#include "transport/physics/physics_view.hpp"
#include "transport/source/source_view.hpp"
#include "transport/tally/named_view.hpp"

namespace fluence::transport {

/// Everything about a problem that kernels read and never change.
struct Params {
  Hierarchy hierarchy;
  SolidSet solid_set = SolidSet::all;
  PhysicsView physics;
  Span<std::uint32_t const> volume_media;  ///< the medium of each volume
  bool msc = true;
  FieldView field;
  SourceView source;
  NavigationState
      source_nav;  ///< of all primaries; or not in the world, if they start at different points
  double mean_primary_energy = 0;
  std::uint64_t seed = 0;
  TallyLayout tallies;
  NamedView named;

  /// Whether any tally has bins in space, which steps must resolve.
  bool has_bins() const { return named.meshes.size > 0 || tallies.scoring.has_profile(); }

  /// Without a field a step lies in one bin of the profiles, so any kernel can add it at a point.
  /// In a field it may curve through several, and is recorded.
  FLUENCE_FUNCTION bool scores_profile_at_points() const {
    return tallies.scoring.has_profile() && field.kind == FieldKind::none;
  }
  FLUENCE_FUNCTION bool records_profile() const {
    return tallies.scoring.has_profile() && field.kind != FieldKind::none;
  }

  /// Whether steps are recorded, for a kernel of their own to score.
  bool records_steps() const {
    return records_profile() || tallies.quenched || named.end > tallies.size();
  }

  template <SolidSet Known>
  FLUENCE_FUNCTION NavigatorFor<Known> navigator() const {
    return {hierarchy};
  }

  FLUENCE_FUNCTION Medium const& medium_at(NavigationState const& nav) const {
    return physics.media[volume_media[nav.volume]];
  }
};

}  // namespace fluence::transport
