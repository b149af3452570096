#pragma once

#include <functional>

#include "transport/gdml/shape.hpp"
#include "transport/geometry/row.hpp"

/// Replicas and divisions, which fill a mother with copies of one volume.
namespace fluence::transport::gdml {

enum class SliceAxis { x, y, z, rho, phi };

/// What a <replicavol> or a <divisionvol> asks for.
struct Slicing {
  SliceAxis axis = SliceAxis::x;
  std::uint32_t count = 0;
  double width = 0;  ///< zero if each section of a polycone or a polyhedra is a slice
  double offset = 0;
  std::shared_ptr<Form const> divided = nullptr;  ///< for a division, the mother's declared form
};

struct Slice {
  Transform transform;
  Shape shape;
};

/// The slices of one mother.
struct Slices {
  /// Makes a copy, unless it is empty. Throws std::invalid_argument for an impossible one.
  std::function<std::optional<Slice>(std::uint32_t)> make;

  std::optional<Row> row = std::nullopt;  ///< set if all are translations of the first copy
};

Slicing read_replica(Node const& node, Defines const& defines);
Slicing read_division(Node const& node, Defines const& defines, Shape const& mother);

/// Each copy is the part of the mother between two planes, cylinders or angles.
Slices replicate(Slicing const& slicing, Shape const& mother);

/// Each copy is a solid of the mother's kind.
Slices divide(Slicing const& slicing, Form const& mother);

/// The range of a coordinate that a solid covers.
struct AxisRange {
  double start = 0;
  double length = 0;
};

/// For a tapered solid, x and y are taken half way along z, and rho at the first plane.
AxisRange range_along(Form const& form, SliceAxis axis);

/// Whether all its sections across x, y or z are the same.
bool is_uniform(Form const& form, SliceAxis axis);

/// The unit vector along x, y or z.
Vec3 direction_of(SliceAxis axis);

}  // namespace fluence::transport::gdml
