#pragma once

#include "transport/field/field_view.hpp"
#include "transport/geometry/navigator.hpp"
#include "transport/physics/physics_view.hpp"
#include "transport/source/source.hpp"
#include "transport/tally/layout.hpp"

namespace fluence::transport {

/// Everything about a problem that kernels read and never change.
struct Params {
  Hierarchy hierarchy;
  Repertoire repertoire = Repertoire::all;
  PhysicsView physics;
  Span<std::uint32_t const> volume_media;  ///< the medium of each volume
  bool msc = true;
  FieldView field;
  Source source;
  Site source_site;
  std::uint64_t seed = 0;
  TallyLayout tallies;

  template <Repertoire Known>
  FLUENCE_FUNCTION NavigatorFor<Known> navigator() const {
    return {hierarchy};
  }

  FLUENCE_FUNCTION Medium const& medium_at(Site const& site) const {
    return physics.media[volume_media[site.volume]];
  }
};

}  // namespace fluence::transport
