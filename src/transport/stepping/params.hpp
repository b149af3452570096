#pragma once

#include "transport/field/field_view.hpp"
#include "transport/geometry/navigator.hpp"
#include "transport/physics/physics_view.hpp"
#include "transport/source/source_view.hpp"
#include "transport/stepping/importance_view.hpp"
#include "transport/stepping/woodcock_view.hpp"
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
  ImportanceView importances;
  Span<float const> steps_across_bins = {};  ///< see PhysicsChoice
  WoodcockView woodcock = {};
  bool stops_short_electrons = false;      ///< see ProductSink
  Span<std::uint8_t const> luminous = {};  ///< by volume: whether its steps make light

  FLUENCE_FUNCTION bool has_light() const { return luminous.size > 0; }

  /// Whether any tally has bins in space, which steps must resolve.
  FLUENCE_FUNCTION bool has_bins() const {
    return named.meshes.size > 0 || tallies.scoring.has_profile();
  }

  /// Whether charged steps in a volume end on the faces of those bins.
  FLUENCE_FUNCTION bool ends_steps_at_bins(std::uint32_t volume) const {
    return has_bins() && steps_across_bins[volume] == infinity;
  }

  /// Whether there is any tally for a StepScorer, beyond those that every run has.
  bool scores_steps() const {
    return tallies.scoring.has_profile() || tallies.quenched ||
           named.end - named.light.sums > tallies.size() || named.phase_spaces.size > 0;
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
