#pragma once

#include "transport/optical/photon.hpp"

/// Fresnel's equations for a linearly polarised wave (Born and Wolf, Principles of Optics, sections
/// 1.5 and 14.2). A `normal` faces the light.
namespace fluence::transport {

/// A wave that meets a plane, resolved into its s and p polarisations.
struct Incidence {
  Vec3 s_axis;  ///< normal to the plane of incidence; the p axis is a direction crossed with it
  double cosine = 1;
  double s = 0;  ///< the parts of the electric field
  double p = 0;

  FLUENCE_FUNCTION Incidence(OpticalPhoton const& photon, Vec3 normal)
      : s_axis(cross(photon.direction, normal)), cosine(-dot(photon.direction, normal)) {
    s_axis = dot(s_axis, s_axis) > 1e-18 ? unit(s_axis) : photon.polarisation;
    s = dot(photon.polarisation, s_axis);
    // All the rest counts as p, even what back paint has left along the photon's direction.
    p = std::copysign(std::sqrt(max(1 - s * s, 0.0)),
                      dot(photon.polarisation, cross(photon.direction, s_axis)));
  }

  /// The polarisation of the wave that leaves in a direction, given the amplitudes' factors.
  FLUENCE_FUNCTION Vec3 field(Vec3 direction, double for_s, double for_p) const {
    return unit(multiply_add(for_s * s, s_axis, for_p * p * cross(direction, s_axis)));
  }
};

/// The factors by which reflection multiplies the amplitudes.
struct FresnelFactors {
  double s = -1;  ///< these are a perfect mirror's
  double p = 1;

  FLUENCE_FUNCTION double reflectance(Incidence const& incidence) const {
    return square(s * incidence.s) + square(p * incidence.p);
  }
};

/// Between dielectrics. `ratio` is the index beyond over the index before, and the cosines are
/// those of the incident and the refracted ray.
FLUENCE_FUNCTION FresnelFactors dielectric_factors(double ratio, double incident,
                                                   double refracted) {
  return {exec::quotient(incident - ratio * refracted, incident + ratio * refracted),
          exec::quotient(ratio * incident - refracted, ratio * incident + refracted)};
}

/// On a metal whose index, relative to that before it, is n + ik. The phases are taken to be a
/// perfect mirror's, so that the polarisation stays linear.
FLUENCE_FUNCTION FresnelFactors metal_factors(double n, double k, double cosine) {
  // u + iv is that index times the cosine of the refracted wave.
  double const sine2 = 1 - square(cosine);
  double const real = square(n) - square(k) - sine2;
  double const modulus = std::sqrt(square(real) + square(2 * n * k));
  double const u = std::sqrt(max(0.5 * (modulus + real), 0.0));
  auto const quotient = [](double sum, double product) {
    return sum > 0 ? max(sum - product, 0.0) / (sum + product) : 1;
  };
  double const for_s = quotient(modulus + square(cosine), 2 * u * cosine);
  double const for_p =
      for_s * quotient(modulus * square(cosine) + square(sine2), 2 * u * cosine * sine2);
  return {-std::sqrt(for_s), std::sqrt(for_p)};
}

}  // namespace fluence::transport
