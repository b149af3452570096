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

  /// It only bounds the lengths of chords, so single precision is enough.
  FLUENCE_FUNCTION float curvature(Vec3 direction) const {
    Vec3 const across = cross(axis_, direction);
    return static_cast<float>(turn_rate()) * std::sqrt(static_cast<float>(dot(across, across)));
  }

  /// The longest path that stays within `reach` of its start. A tight spiral goes much further
  /// than `reach`, since it only drifts along the axis.
  FLUENCE_FUNCTION double path_within(double reach, Vec3 direction) const {
    Vec3 const across = cross(axis_, direction);  // 1 - drift could round to below zero
    if (square(reach * turn_rate_) <= 4 * dot(across, across)) return reach;
    double const drift = square(dot(axis_, direction));
    double const spare = square(reach) - 4 * dot(across, across) / square(turn_rate_);
    return spare > square(reach) * drift ? std::sqrt(spare / drift) : reach;
  }

  /// The displacement and the new direction after a path of `length`. Both are linear in
  /// `direction`, which need not be of unit length.
  FLUENCE_FUNCTION Ray advance(Vec3 direction, double length) const {
    double const angle = turn_rate_ * length;
    auto const [even, odd] = remainders(angle);
    Vec3 const inward = cross(angle * axis_, direction);
    Vec3 const backward = cross(angle * axis_, inward);
    return {length * multiply_add(odd, backward, multiply_add(even, inward, direction)),
            multiply_add(even, backward,
                         multiply_add(multiply_add(-square(angle), odd, 1.0), inward, direction))};
  }

 private:
  struct Remainders {
    double even;  ///< (1 - cos x) / x^2
    double odd;   ///< (x - sin x) / x^3
  };

  /// Nearly all steps turn so little that Taylor's series is exact to rounding.
  FLUENCE_FUNCTION static Remainders remainders(double x) {
    if (std::fabs(x) > 0.5) {
      double const half_sine = std::sin(x / 2);
      double const sine = 2 * half_sine * std::cos(x / 2);
      return {2 * square(half_sine / x), (1 - sine / x) / square(x)};
    }
    double const y = -square(x);
    return {polynomial(y, 1 / 2., 1 / 24., 1 / 720., 1 / 40320., 1 / 3628800., 1 / 479001600.,
                       1 / 87178291200.),
            polynomial(y, 1 / 6., 1 / 120., 1 / 5040., 1 / 362880., 1 / 39916800., 1 / 6227020800.,
                       1 / 1307674368000.)};
  }

  Vec3 axis_;
  double turn_rate_;
};

}  // namespace fluence::transport
