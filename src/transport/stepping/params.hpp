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
  Repertoire repertoire = Repertoire::all;
  PhysicsView physics;
  Span<std::uint32_t const> volume_media;  ///< the medium of each volume
  bool msc = true;
  FieldView field;
  SourceView source;
  Site source_site;  ///< of all primaries; or not in the world, if they start at different points
  double mean_primary_energy = 0;
  std::uint64_t seed = 0;
  TallyLayout tallies;
  NamedView named;

  /// Whether any tally has bins in space, which steps must resolve and be shared among.
  FLUENCE_FUNCTION bool has_bins() const {
    return named.meshes.size > 0 || tallies.scoring.has_profile();
  }

  /// Whether steps are recorded, for a kernel of their own to score.
  bool records_steps() const {
    return has_bins() || tallies.quenched || named.end > tallies.size();
  }

  template <Repertoire Known>
  FLUENCE_FUNCTION NavigatorFor<Known> navigator() const {
    return {hierarchy};
  }

  FLUENCE_FUNCTION Medium const& medium_at(Site const& site) const {
    return physics.media[volume_media[site.volume]];
  }
};

}  // namespace fluence::transport
