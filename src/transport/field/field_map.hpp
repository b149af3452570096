#pragma once

#include "core/span.hpp"
#include "transport/solid/chord.hpp"

namespace fluence::transport {

/// The field at a node of a map, in tesla: along x, y and z, or along r, phi and z.
struct alignas(16) FieldNode {
  float x = 0;
  float y = 0;
  float z = 0;
};

/// One coordinate of a rectilinear grid.
struct MapAxis {
  std::uint32_t first = 0;  ///< its `count` values ascend from here, in FieldMap::coordinates
  std::uint32_t count = 1;
  double low = 0;
  double high = 0;
  double cells_per_cm = 0;  ///< zero if they are uneven
};

/// The layout of a map. In an R-Z map `x` stands for the radius, and `y` has a single node.
struct MapGrid {
  MapAxis x;
  MapAxis y;
  MapAxis z;
  Vec3 origin;                   ///< in the world
  std::uint32_t first_node = 0;  ///< in FieldMap::nodes, where z runs fastest and x slowest
  double peak = 0;               ///< the strongest field
  double cell_size = 0;          ///< the narrowest cell's width, apart from slivers
  double margin = 0;             ///< for rounding: a point this near the grid is on it
  double tolerance = 0;          ///< of the integrator

  FLUENCE_FUNCTION bool is_rz() const { return y.count == 1; }
};

/// A field that is multilinear between the nodes of a grid, and zero off it.
struct FieldMap {
  MapGrid const* grid = nullptr;
  Span<double const> coordinates;
  Span<FieldNode const> nodes;

  FLUENCE_FUNCTION bool empty() const { return grid == nullptr; }

  FLUENCE_FUNCTION bool covers(Vec3 point) const { return holds(on_axes(point - grid->origin)); }

  FLUENCE_FUNCTION Vec3 at(Vec3 point) const {
    Vec3 const local = point - grid->origin;
    Vec3 const place = on_axes(local);
    if (!holds(place)) return {};
    Cell const x = cell_of(grid->x, place.x);
    Cell const z = cell_of(grid->z, place.z);
    std::uint32_t const row = grid->z.count;
    std::uint32_t const plane = grid->y.count * row;
    auto const across_x_and_z = [&](std::uint32_t offset) {
      std::uint32_t const first = grid->first_node + x.index * plane + offset + z.index;
      return mix(between(first, z.share), between(first + plane, z.share), x.share);
    };
    if (grid->is_rz()) {
      Vec3 const field = across_x_and_z(0);
      Vec3 const outward = place.x > 0 ? (1 / place.x) * local : Vec3{};
      return {field.x * outward.x - field.y * outward.y, field.x * outward.y + field.y * outward.x,
              field.z};
    }
    Cell const y = cell_of(grid->y, place.y);
    return mix(across_x_and_z(y.index * row), across_x_and_z((y.index + 1) * row), y.share);
  }

  /// How far a ray that is off the grid goes before it is on it.
  FLUENCE_FUNCTION double distance_in(Ray const& ray) const {
    return passage({ray.origin - grid->origin, ray.direction},
                   {grid->x.low, grid->y.low, grid->z.low},
                   {grid->x.high, grid->y.high, grid->z.high})
        .distance_in();
  }

  /// How far a ray that is on the grid stays in its cell or a neighbouring one. An integration step
  /// no longer than this cannot skip a feature of the map.
  FLUENCE_FUNCTION double room_ahead(Ray const& ray) const {
    Vec3 const local = ray.origin - grid->origin;
    Vec3 const place = on_axes(local);
    Chord const x = neighbourhood(grid->x, place.x);
    Chord const y = grid->is_rz() ? Chord{} : neighbourhood(grid->y, place.y);
    Chord const z = neighbourhood(grid->z, place.z);
    return passage({local, ray.direction}, {x.enter, y.enter, z.enter}, {x.exit, y.exit, z.exit})
        .distance_out();
  }

 private:
  struct Cell {
    std::uint32_t index = 0;
    double share = 0;  ///< of the way through it
  };

  FLUENCE_FUNCTION Vec3 on_axes(Vec3 local) const {
    return grid->is_rz() ? Vec3{std::sqrt(square(local.x) + square(local.y)), 0, local.z} : local;
  }

  FLUENCE_FUNCTION bool holds(Vec3 place) const {
    auto const within = [&](MapAxis const& axis, double value) {
      return axis.low - grid->margin <= value && value <= axis.high + grid->margin;
    };
    return within(grid->x, place.x) && within(grid->y, place.y) && within(grid->z, place.z);
  }

  FLUENCE_FUNCTION Cell cell_of(MapAxis const& axis, double value) const {
    value = clamp(value, axis.low, axis.high);
    if (axis.cells_per_cm > 0) {
      double const cells = (value - axis.low) * axis.cells_per_cm;
      std::uint32_t const index = min(static_cast<std::uint32_t>(cells), axis.count - 2);
      return {index, cells - index};
    }
    Span<double const> const values = coordinates.subspan(axis.first, axis.count);
    std::uint32_t below = 0;
    for (std::uint32_t above = axis.count - 1; above - below > 1;) {
      std::uint32_t const middle = (below + above) / 2;
      (value < values[middle] ? above : below) = middle;
    }
    return {below, (value - values[below]) / (values[below + 1] - values[below])};
  }

  /// The ends of the cell that holds a value, together with the cells on either side.
  FLUENCE_FUNCTION Chord neighbourhood(MapAxis const& axis, double value) const {
    std::uint32_t const index = cell_of(axis, value).index;
    return {coordinates[axis.first + max(index, 1U) - 1] - 2 * grid->margin,
            coordinates[axis.first + min(index + 2, axis.count - 1)] + 2 * grid->margin};
  }

  /// A ray's passage through the box between two corners or, in an R-Z map, the ring.
  FLUENCE_FUNCTION Passage<1> passage(Ray const& ray, Vec3 low, Vec3 high) const {
    auto const slab = [](double position, double slope, double from, double to) {
      return within_slab(position - (from + to) / 2, slope, (to - from) / 2);
    };
    auto const& [p, d] = ray;
    Chord const along_z = slab(p.z, d.z, low.z, high.z);
    if (grid->is_rz()) {
      return {along_z & within_cone(ray, high.x, 0),
              {low.x > 0 ? within_cone(ray, low.x, 0) : Chord::none()}};
    }
    return {along_z & slab(p.x, d.x, low.x, high.x) & slab(p.y, d.y, low.y, high.y),
            {Chord::none()}};
  }

  FLUENCE_FUNCTION static Vec3 mix(Vec3 a, Vec3 b, double share) { return a + share * (b - a); }

  /// Interpolates between a node and the next along z.
  FLUENCE_FUNCTION Vec3 between(std::uint32_t node, double share) const {
    FieldNode const a = nodes[node];
    FieldNode const b = nodes[node + 1];
    return mix({a.x, a.y, a.z}, {b.x, b.y, b.z}, share);
  }
};

}  // namespace fluence::transport
