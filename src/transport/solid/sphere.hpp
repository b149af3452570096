#pragma once

#include "transport/solid/wedge.hpp"

namespace fluence::transport {

/// A ball or a shell at the origin, which may be limited in azimuth and in polar angle.
struct Sphere {
  /// A limit on the polar angle: the convex cone about one pole, kept or removed.
  struct Cap {
    enum class Role { unused, kept, removed };

    Role role = Role::unused;
    double sine = 0;    ///< of its half-angle
    double cosine = 0;  ///< exactly zero for a half-space
    double pole = 1;    ///< the sign of z along its axis

    FLUENCE_FUNCTION double height(Vec3 p) const {
      if (role == Role::unused) return -infinity;
      double const above = std::sqrt(square(p.x) + square(p.y)) * cosine - pole * p.z * sine;
      return role == Role::kept ? above : -above;
    }

    FLUENCE_FUNCTION Chord chord(Ray const& ray) const {
      if (cosine == 0) return below_plane(-pole * ray.origin.z, -pole * ray.direction.z);
      return within_cone(ray, 0, pole * sine / cosine);
    }
  };

  double inner = 0;
  double outer = 0;
  Wedge wedge;
  Cap caps[2];

  FLUENCE_FUNCTION double height(Vec3 p) const {
    double const r = norm(p);
    double const filled =
        max(max(r - outer, wedge.height(p)), max(caps[0].height(p), caps[1].height(p)));
    return inner > 0 ? max(filled, inner - r) : filled;
  }

  FLUENCE_FUNCTION Passage<4> passage(Ray const& ray) const {
    Passage<4> passage{within_ball(ray, outer) & wedge.hull(ray),
                       {Chord::none(), Chord::none(),
                        inner > 0 ? within_ball(ray, inner) : Chord::none(), wedge.hole(ray)}};
    for (int i = 0; i < 2; ++i) {
      if (caps[i].role == Cap::Role::unused) continue;
      Chord const chord = caps[i].chord(ray);
      if (caps[i].role == Cap::Role::kept) {
        passage.hull = passage.hull & chord;
      } else {
        passage.holes[i] = chord;
      }
    }
    return passage;
  }
};

}  // namespace fluence::transport
