#pragma once

#include "transport/field/helix.hpp"
#include "transport/geometry/navigator.hpp"
#include "transport/physics/physics_view.hpp"
#include "transport/source/source.hpp"
#include "transport/tally/layout.hpp"

namespace fluence::transport {

/// Everything about a problem that kernels read and never change.
struct Params {
  Navigator navigator;
  PhysicsView physics;
  Span<std::uint32_t const> volume_media;  ///< the medium of each volume
  bool msc = true;
  UniformField field;
  Source source;
  Site source_site;
  std::uint64_t seed = 0;
  TallyLayout tallies;

  FLUENCE_FUNCTION Medium const& medium_at(Site const& site) const {
    return physics.media[volume_media[site.volume]];
  }
};

}  // namespace fluence::transport
