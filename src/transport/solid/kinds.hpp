#pragma once

#include <cstdint>
#include <tuple>
#include <type_traits>

namespace fluence::transport {

struct Box;
struct Trapezoid;
struct Cone;
struct Sphere;
struct Composite;
struct Polycone;
struct Convex;
struct Extrusion;
struct Tessellation;
struct Torus;
template <int Faces>
struct QuadricSlab;
struct TwistedTrap;

/// Every kind of shape, from the commonest and cheapest to the rarest. All but Composite have
///
///     double height(Vec3 point) const
///
/// This is a signed safety: negative inside and positive outside, and in size never more than the
/// distance to the surface. Each shape also has `passage(ray)`, if it is a convex hull minus a few
/// convex holes (see chord.hpp), or else
///
///     double run(Ray const& ray) const
///
/// This is the distance along the ray to where it first enters or leaves: Geant4's DistanceToIn
/// for a ray that starts outside, and minus its DistanceToOut for one inside. It is infinite if
/// the ray never enters. Neither function needs a tolerance: within rounding of the surface either
/// sign will do, as long as the distance is the right one for that sign.
using Kinds = std::tuple<Box, Trapezoid, Cone, Sphere, Composite, Polycone, Convex, Extrusion,
                         Tessellation, Torus, QuadricSlab<2>, QuadricSlab<4>, TwistedTrap>;

template <class Shape, std::uint32_t Kind = 0>
constexpr std::uint32_t find_kind() {
  if constexpr (std::is_same_v<Shape, std::tuple_element_t<Kind, Kinds>>) {
    return Kind;
  } else {
    return find_kind<Shape, Kind + 1>();
  }
}

template <class Shape>
inline constexpr std::uint32_t kind_of = find_kind<Shape>();

/// Kernels are compiled for each of these sets of kinds, and a detector uses the smallest that has
/// all of its solids. A set is the first few of Kinds, and its value is the index of its last.
enum class SolidSet : std::uint32_t {
  boxes = kind_of<Box>,
  simple = kind_of<Sphere>,
  common = kind_of<Extrusion>,
  all = std::tuple_size_v<Kinds> - 1,
};

/// Calls `function` with a SolidSet as a std::integral_constant.
template <class Function>
auto with_solid_set(SolidSet solid_set, Function function) {
  using enum SolidSet;
  if (solid_set == boxes) return function(std::integral_constant<SolidSet, boxes>{});
#ifndef FLUENCE_TWO_SOLID_SETS  // which halves the time that kernels take to compile
  if (solid_set == simple) return function(std::integral_constant<SolidSet, simple>{});
  if (solid_set == common) return function(std::integral_constant<SolidSet, common>{});
#endif
  return function(std::integral_constant<SolidSet, all>{});
}

}  // namespace fluence::transport
