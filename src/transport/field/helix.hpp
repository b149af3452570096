#pragma once

#include "transport/solid/chord.hpp"

namespace fluence::transport {

/// A magnetic field of one strength and direction.
struct UniformField {
  Vec3 axis{0, 0, 1};
  double strength = 0;  ///< tesla

  FLUENCE_FUNCTION static UniformField of(Vec3 field) {
    constexpr double weakest = 1e-30 * units::tesla;
    double const size = norm(field);
    return size > weakest ? UniformField{(1 / size) * field, size} : UniformField{};
  }
};

/// The angle (radians) that a direction turns anticlockwise about the field, per tesla and per cm
/// of path. `charge` is in units of e, and `momentum` in MeV.
FLUENCE_FUNCTION double turn_per_tesla(double charge, double momentum) {
  return -charge * 2.99792458 / momentum;
}

/// The exact path of a charge of constant momentum in a uniform field, which may be zero.
class Helix {
 public:
  /// `response` is the particle's `turn_per_tesla`.
  FLUENCE_FUNCTION Helix(UniformField const& field, double response)
      : axis_(field.axis), turn_rate_(response * field.strength) {}

  FLUENCE_FUNCTION Vec3 axis() const { return axis_; }

  /// The rotation vector per cm of path: d(direction)/ds is its cross product with the direction.
  FLUENCE_FUNCTION Vec3 rotation() const { return turn_rate_ * axis_; }

  /// The radians it turns about the field's axis in each cm of path.
  FLUENCE_FUNCTION double turn_rate() const { return std::fabs(turn_rate_); }

  FLUENCE_FUNCTION double curvature(Vec3 direction) const {
    return turn_rate() * norm(cross(axis_, direction));
  }

  /// The longest path that stays within `reach` of its start. A tight spiral goes much further
  /// than `reach`, since it only drifts along the axis.
  FLUENCE_FUNCTION double path_within(double reach, Vec3 direction) const {
    double const drift = square(dot(axis_, direction));
    Vec3 const across = cross(axis_, direction);  // 1 - drift could round to below zero
    double const spare = square(reach) - 4 * dot(across, across) / square(turn_rate_);
    return spare > square(reach) * drift ? std::sqrt(spare / drift) : reach;
  }

  /// The displacement and the new direction after a path of `length`. Both are linear in
  /// `direction`, which need not be of unit length.
  FLUENCE_FUNCTION Ray advance(Vec3 direction, double length) const {
    if (turn_rate_ == 0) return {length * direction, direction};
    double const half_angle = 0.5 * turn_rate_ * length;
    double const half_sine = std::sin(half_angle);
    double const sine = 2 * half_sine * std::cos(half_angle);
    double const versine = 2 * square(half_sine);
    Vec3 const along = dot(axis_, direction) * axis_;
    Vec3 const across = direction - along;
    Vec3 const inward = cross(axis_, direction);
    return {length * along + (1 / turn_rate_) * (sine * across + versine * inward),
            direction - versine * across + sine * inward};
  }

 private:
  Vec3 axis_;
  double turn_rate_;
};

}  // namespace fluence::transport
