#pragma once

#include "transport/solid/outline.hpp"

namespace fluence::transport {

/// An outline in (x, y) extruded along z, and scaled and shifted linearly from section to section.
struct Extrusion : Outline {
  struct Section {
    double z = 0;
    Point offset;
    double scale = 1;

    FLUENCE_FUNCTION Point to_outline(Vec3 p) const {
      return {(p.x - offset.x) / scale, (p.y - offset.y) / scale};
    }
  };

  /// What lies between two sections.
  struct Layer {
    Section low;
    double high_z = 0;
    Point drift;        ///< of the offset, per unit of z
    double growth = 0;  ///< of the scale
    double cosine = 1;  ///< of the greatest angle between a side and the axis

    /// Beyond the layer, the section at its nearer end.
    FLUENCE_FUNCTION Section at(double z) const {
      double const rise = clamp(z, low.z, high_z) - low.z;
      return {low.z + rise,
              {low.offset.x + rise * drift.x, low.offset.y + rise * drift.y},
              low.scale + rise * growth};
    }
  };

  Trailing<Layer> layers;  ///< upwards
  double least_cosine = 1;

  FLUENCE_FUNCTION double height(Vec3 p) const {
    Layer const& layer = layers.span()[layer_at(p.z)];
    Section const section = layer.at(p.z);
    double const across = section.scale * signed_distance(section.to_outline(p));
    // The layer's own slope holds only as far as its ends.
    double const in_layer =
        min(std::fabs(across) * layer.cosine, min(p.z - layer.low.z, layer.high_z - p.z));
    double const to_sides = max(std::fabs(across) * least_cosine, in_layer);
    return max(std::copysign(to_sides, across), max(bottom() - p.z, p.z - top()));
  }

  FLUENCE_FUNCTION double run(Ray const& ray) const {
    Chord const slab = between(ray, bottom(), top());
    if (!slab.lies_ahead()) return infinity;
    double start = max(slab.enter, 0.0);
    double sign = 1;
    // Going below layer 0 wraps round, and so ends the loop too.
    for (std::uint32_t i = layer_at(ray.at(start).z);
         i<layers.span().size; i += ray.direction.z> 0 ? 1 : -1) {
      Layer const& layer = layers.span()[i];
      double const further = run_in(layer, {ray.at(start), ray.direction});
      if (start == 0) sign = std::copysign(1.0, further);
      if (sign * further < 0) return sign * start;
      double const end = max(between(ray, layer.low.z, layer.high_z).exit, start);
      if (start + std::fabs(further) <= end) return sign * start + further;
      start = end;
    }
    return sign < 0 ? -start : infinity;
  }

 private:
  FLUENCE_FUNCTION double bottom() const { return layers.span()[0].low.z; }
  FLUENCE_FUNCTION double top() const { return layers.span()[layers.span().size - 1].high_z; }

  FLUENCE_FUNCTION static Chord between(Ray const& ray, double low, double high) {
    return below_plane(low - ray.origin.z, -ray.direction.z) &
           below_plane(ray.origin.z - high, ray.direction.z);
  }

  FLUENCE_FUNCTION std::uint32_t layer_at(double z) const {
    std::uint32_t low = 0;
    for (std::uint32_t high = layers.span().size; high - low > 1;) {
      std::uint32_t const middle = (low + high) / 2;
      (z < layers.span()[middle].low.z ? high : low) = middle;
    }
    return low;
  }

  /// `run` for a layer extended without end. Projected on the outline's own plane the ray is still
  /// straight, but its speed falls as the scale grows.
  FLUENCE_FUNCTION double run_in(Layer const& layer, Ray const& ray) const {
    Section const section = layer.at(ray.origin.z);
    Point const p = section.to_outline(ray.origin);
    Vec3 const d = ray.direction;
    Vec3 const velocity{d.x - d.z * (layer.drift.x + layer.growth * p.x),
                        d.y - d.z * (layer.drift.y + layer.growth * p.y), 0};
    double const speed = norm(velocity);
    Ray const flat{{p.x, p.y, 0}, speed > 1e-100 ? (1 / speed) * velocity : Vec3{1, 0, 0}};
    double const flat_run =
        run_by_crossings(flat.origin, 0, [&](Crossings& crossings) { count(flat, crossings); });
    if (flat_run == infinity) return infinity;
    double const final_speed = speed - std::fabs(flat_run) * layer.growth * d.z;
    return flat_run * (final_speed > 0 ? section.scale / final_speed : infinity);
  }

  FLUENCE_FUNCTION void count(Ray const& flat, Crossings& crossings) const {
    Vec3 const inverse = reciprocals(flat.direction);
    auto const left_and_ahead = [&](Point corner) {
      Vec3 const offset = Vec3{corner.x, corner.y, 0} - flat.origin;
      return Point{cross(flat.direction, offset).z, dot(flat.direction, offset)};
    };
    for_edges(
        {}, [&](Extent const& box) { return crossings.may_lie_in(box, flat.origin, inverse); },
        [&](Edge const& edge) {
          Point const from = left_and_ahead(edge.from);
          Point const to = left_and_ahead(edge.to);
          if ((from.x > 0) == (to.x > 0)) return;
          crossings.add(from.y + (to.y - from.y) * (from.x / (from.x - to.x)), to.x > 0 ? 1 : -1);
        });
  }
};

}  // namespace fluence::transport
