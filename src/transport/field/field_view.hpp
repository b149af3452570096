#pragma once

#include "transport/field/propagator.hpp"
#include "transport/geometry/hierarchy.hpp"

namespace fluence::transport {

/// Kernels are compiled for each. That for maps serves uniform fields beside them too.
enum class FieldKind { none, uniform, map };

/// The field of some volumes: a map if its grid has nodes, and else uniform.
struct Magnet {
  UniformField uniform;
  MapGrid grid = {};

  FLUENCE_FUNCTION bool is_map() const { return grid.z.count > 1; }
};

/// Which magnet acts in a logical volume, as indices in FieldView::magnets.
struct VolumeMagnets {
  static constexpr std::uint32_t none = ~std::uint32_t{0};
  static constexpr std::uint32_t by_path = none - 1;

  std::uint32_t own = none;     ///< that was given to this very volume
  std::uint32_t acting = none;  ///< in all its copies, or `by_path` if they differ
};

/// A problem's magnetic field, as kernels see it.
struct FieldView {
  FieldKind kind = FieldKind::none;
  UniformField uniform;  ///< wherever no magnet acts
  Span<Magnet const> magnets;
  Span<VolumeMagnets const> volumes;  ///< empty if there are no magnets
  Span<double const> coordinates;     ///< of all the maps
  Span<FieldNode const> nodes;

  /// The propagator of a particle, whose `turn_per_tesla` is `response`, while it stays in its
  /// volume.
  template <FieldKind Kind>
  FLUENCE_FUNCTION auto propagator(Hierarchy const& hierarchy, NavigationState const& nav,
                                   double response, Ray const& ray) const {
    std::uint32_t const index = magnet_at(hierarchy, nav);
    UniformField constant = uniform;
    if (index != VolumeMagnets::none) constant = magnets[index].uniform;
    if constexpr (Kind == FieldKind::map) {
      return MapPropagator(map_of(index), constant, response, ray);
    } else {
      return HelixPropagator({constant, response}, ray);
    }
  }

  /// That of the innermost volume around a site that was given one.
  FLUENCE_FUNCTION std::uint32_t magnet_at(Hierarchy const& hierarchy,
                                           NavigationState const& nav) const {
    if (volumes.size == 0) return VolumeMagnets::none;
    std::uint32_t magnet = volumes[nav.volume].acting;
    if (magnet != VolumeMagnets::by_path) return magnet;
    magnet = volumes[hierarchy.world()].own;
    hierarchy.descend(nav.path, [&](std::uint32_t placement, std::uint32_t /*copy*/) {
      std::uint32_t const own = volumes[hierarchy.placements[placement].volume].own;
      if (own != VolumeMagnets::none) magnet = own;
    });
    return magnet;
  }

  /// Empty unless the magnet is a map.
  FLUENCE_FUNCTION FieldMap map_of(std::uint32_t magnet) const {
    bool const mapped = magnet != VolumeMagnets::none && magnets[magnet].is_map();
    return {mapped ? &magnets[magnet].grid : nullptr, coordinates, nodes};
  }
};

}  // namespace fluence::transport
