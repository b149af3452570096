#pragma once

#include "transport/solid/box.hpp"
#include "transport/solid/composite.hpp"
#include "transport/solid/cone.hpp"
#include "transport/solid/convex.hpp"
#include "transport/solid/extrusion.hpp"
#include "transport/solid/kinds.hpp"
#include "transport/solid/polycone.hpp"
#include "transport/solid/quadric.hpp"
#include "transport/solid/sphere.hpp"
#include "transport/solid/tessellation.hpp"
#include "transport/solid/torus.hpp"
#include "transport/solid/trapezoid.hpp"
#include "transport/solid/twisted_trap.hpp"

namespace fluence::transport {

/// Distance queries on a detector's packed solids, compiled only for the kinds in `Known`. Simple
/// shapes (up to Sphere) are inlined. Complex ones are behind a function call, so that they cost a
/// kernel little until a track meets one.
template <SolidSet Known>
struct SolidsFor {
  SolidLine const* lines = nullptr;

  /// A signed safety: negative inside and positive outside, and in size never more than the
  /// distance to the surface.
  FLUENCE_FUNCTION double height(SolidId id, Vec3 point) const {
    if constexpr (Known > SolidSet::simple) {
      if (!is_simple(id)) return complex_height(*this, id, point);
    }
    return simple_height(id, point);
  }

  FLUENCE_FUNCTION static bool is_simple(SolidId id) {
    return Known <= SolidSet::simple || id.kind <= last_simple;
  }

  FLUENCE_FUNCTION double simple_height(SolidId id, Vec3 point) const {
    return with_shape<0, last_simple>(id, [&](auto const& shape) { return shape.height(point); });
  }

  /// Boxes and trapezoids are convex, and have these two queries, which hold no other shape's code.
  FLUENCE_FUNCTION static bool is_polyhedron(SolidId id) { return id.kind <= kind_of<Trapezoid>; }

  FLUENCE_FUNCTION double polyhedron_height(SolidId id, Vec3 point) const {
    return with_shape<0, last_polyhedron>(id,
                                          [&](auto const& shape) { return shape.height(point); });
  }

  FLUENCE_FUNCTION Chord polyhedron_chord(SolidId id, Ray const& ray) const {
    return with_shape<0, last_polyhedron>(
        id, [&](auto const& shape) { return shape.passage(ray).hull; });
  }

  /// How far a ray that starts outside goes before it is inside. A result of `limit` or more may be
  /// too small.
  FLUENCE_FUNCTION double distance_in(SolidId id, Ray const& ray, double limit = infinity) const {
    if constexpr (Known > SolidSet::simple) {
      if (!is_simple(id)) return complex_distance(*this, id, ray, false, limit);
    }
    return with_shape<0, last_simple>(
        id, [&](auto const& shape) { return shape.passage(ray).distance_in(); });
  }

  /// The same for one that starts inside, until it is outside.
  FLUENCE_FUNCTION double distance_out(SolidId id, Ray const& ray, double limit = infinity) const {
    if constexpr (Known > SolidSet::simple) {
      if (!is_simple(id)) return complex_distance(*this, id, ray, true, limit);
    }
    return with_shape<0, last_simple>(
        id, [&](auto const& shape) { return shape.passage(ray).distance_out(); });
  }

 private:
  static constexpr auto last_kind = static_cast<std::uint32_t>(Known);
  static constexpr auto last_simple =
      static_cast<std::uint32_t>(Known < SolidSet::simple ? Known : SolidSet::simple);
  static constexpr std::uint32_t last_polyhedron = min(last_kind, kind_of<Trapezoid>);

  /// What a Composite needs of its parts.
  struct Shapes {
    SolidsFor solids;

    FLUENCE_FUNCTION double height(SolidId id, Vec3 point) const {
      return shape_height(solids, id, point);
    }
    FLUENCE_FUNCTION double run(SolidId id, Ray const& ray) const {
      return shape_run(solids, id, ray);
    }
  };

  template <class Shape>
  FLUENCE_FUNCTION Shape const& at(SolidId id) const {
    return *reinterpret_cast<Shape const*>(lines + id.line);
  }

  /// Calls `function` with a shape whose kind is from `First` to `Last`, and is not Composite.
  template <std::uint32_t First, std::uint32_t Last, class Function>
  FLUENCE_FUNCTION auto with_shape(SolidId id, Function const& function) const
      -> std::invoke_result_t<Function, Box const&> {
    if constexpr (First < Last) {
      constexpr std::uint32_t next = First + (First + 1 == kind_of<Composite> ? 2 : 1);
      if (id.kind != First) return with_shape<next, Last>(id, function);
    }
    return function(at<std::tuple_element_t<First, Kinds>>(id));
  }

  template <class Shape>
  FLUENCE_FUNCTION static double run_of(Shape const& shape, Ray const& ray) {
    if constexpr (requires { shape.passage(ray); }) {
      return shape.passage(ray).run();
    } else {
      return shape.run(ray);
    }
  }

  static FLUENCE_OUTLINED double shape_height(SolidsFor solids, SolidId id, Vec3 point) {
    return solids.with_shape<0, last_kind>(id,
                                           [&](auto const& shape) { return shape.height(point); });
  }

  static FLUENCE_OUTLINED double shape_run(SolidsFor solids, SolidId id, Ray ray) {
    return solids.with_shape<0, last_kind>(id,
                                           [&](auto const& shape) { return run_of(shape, ray); });
  }

  static FLUENCE_OUTLINED double complex_height(SolidsFor solids, SolidId id, Vec3 point) {
    if (id.kind != kind_of<Composite>) return shape_height(solids, id, point);
    return solids.at<Composite>(id).height(Shapes{solids}, point);
  }

  static FLUENCE_OUTLINED double complex_distance(SolidsFor solids, SolidId id, Ray ray,
                                                  bool inside, double limit) {
    if (id.kind == kind_of<Composite>) {
      return solids.at<Composite>(id).distance(Shapes{solids}, ray, inside, limit);
    }
    double const run = shape_run(solids, id, ray);
    return max(inside ? -run : run, 0.0);
  }
};

using Solids = SolidsFor<SolidSet::all>;

}  // namespace fluence::transport
