#pragma once

#include "transport/solid/chord.hpp"

namespace fluence::transport {

/// A magnetic field that is the same throughout the world.
struct UniformField {
  Vec3 axis{0, 0, 1};
  double strength = 0;  ///< tesla
};

/// The exact path of a charge of constant momentum in a uniform field.
class Helix {
 public:
  /// `charge` is in units of e, and `momentum` in MeV.
  FLUENCE_FUNCTION Helix(UniformField const& field, double charge, double momentum)
      : axis_(field.axis), turn_rate_(-charge * 2.99792458 * field.strength / momentum) {}

  /// The radians it turns about the field's axis in each cm of path.
  FLUENCE_FUNCTION double turn_rate() const { return std::fabs(turn_rate_); }

  FLUENCE_FUNCTION double curvature(Vec3 direction) const {
    return turn_rate() * norm(cross(axis_, direction));
  }

  /// The longest path that stays within `reach` of its start. A tight spiral goes much further
  /// than `reach`, since it only drifts along the axis.
  FLUENCE_FUNCTION double path_within(double reach, Vec3 direction) const {
    double const drift = square(dot(axis_, direction));
    double const spare = square(reach) - 4 * (1 - drift) / square(turn_rate_);
    return spare > square(reach) * drift ? std::sqrt(spare / drift) : reach;
  }

  /// The displacement and the new direction after a path of `length`.
  FLUENCE_FUNCTION Ray advance(Vec3 direction, double length) const {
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
