#pragma once

#include "transport/field/propagator.hpp"
#include "transport/geometry/hierarchy.hpp"

namespace fluence::transport {

/// Kernels are compiled for each kind. Those for `map` handle uniform fields too.
enum class FieldKind { none, uniform, map };

/// A field that is attached to some volumes and their daughters: a map if its grid has nodes, and
/// else uniform.
struct LocalField {
  UniformField uniform;
  MapGrid grid = {};

  FLUENCE_FUNCTION bool is_map() const { return grid.z.count > 1; }
};

/// Which field applies in a logical volume, as indices in FieldView::local_fields.
struct VolumeField {
  static constexpr std::uint32_t none = ~std::uint32_t{0};
  static constexpr std::uint32_t by_path = none - 1;

  std::uint32_t own = none;        ///< the field attached to this volume itself
  std::uint32_t effective = none;  ///< own or inherited; `by_path` if its copies differ
};

/// A problem's magnetic field, as kernels see it.
struct FieldView {
  FieldKind kind = FieldKind::none;
  UniformField uniform;  ///< wherever no local field applies
  Span<LocalField const> local_fields;
  Span<VolumeField const> volumes;  ///< empty if there are no local fields
  Span<double const> coordinates;   ///< of all the maps
  Span<FieldNode const> nodes;

  /// A propagator for a particle in the volume of `nav`, valid until it leaves that. `response` is
  /// the particle's `turn_per_tesla`.
  template <FieldKind Kind>
  FLUENCE_FUNCTION auto propagator(Hierarchy const& hierarchy, NavigationState const& nav,
                                   double response, Ray const& ray) const {
    std::uint32_t const index = local_field_at(hierarchy, nav);
    UniformField constant = uniform;
    if (index != VolumeField::none) constant = local_fields[index].uniform;
    if constexpr (Kind == FieldKind::map) {
      return MapPropagator(map_of(index), constant, response, ray);
    } else {
      return HelixPropagator({constant, response}, ray);
    }
  }

  /// The index of the field of the innermost volume on the path of `nav` that has one, or `none`.
  FLUENCE_FUNCTION std::uint32_t local_field_at(Hierarchy const& hierarchy,
                                                NavigationState const& nav) const {
    if (volumes.size == 0) return VolumeField::none;
    std::uint32_t index = volumes[nav.volume].effective;
    if (index != VolumeField::by_path) return index;
    index = volumes[hierarchy.world()].own;
    hierarchy.descend(nav.path, [&](std::uint32_t placement, std::uint32_t /*copy*/) {
      std::uint32_t const own = volumes[hierarchy.placements[placement].volume].own;
      if (own != VolumeField::none) index = own;
    });
    return index;
  }

  /// The map of a local field. It is empty if that is uniform, or `none`.
  FLUENCE_FUNCTION FieldMap map_of(std::uint32_t index) const {
    bool const mapped = index != VolumeField::none && local_fields[index].is_map();
    return {mapped ? &local_fields[index].grid : nullptr, coordinates, nodes};
  }
};

}  // namespace fluence::transport
