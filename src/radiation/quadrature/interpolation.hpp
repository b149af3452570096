#pragma once

#include "radiation/quadrature/quadrature.hpp"

/// Carries an angular flux from some directions to others. Each new flux is a weighted mean of old
/// ones, so an isotropic flux stays so and a positive one too. Energy is conserved, and among all
/// ways to do that, it is turned through the least mean square angle.
namespace fluence::radiation {

/// A sparse matrix by rows, each of which sums to 1.
struct Interpolation {
  struct Term {
    std::uint32_t from = 0;
    double share = 0;
  };

  std::vector<std::uint32_t> first{0};  ///< of each row's terms, and where the last ends
  std::vector<Term> terms;

  /// Puts another's rows after these.
  void append(Interpolation const& other);
};

/// A row for each ordinate of `to`. It keeps the scalar flux.
Interpolation between_sets(Quadrature const& from, Quadrature const& to);

/// Specular reflection in a plane with this unit normal. Of each pair of ordinates one arrives and
/// one leaves, so rows and terms count pairs. It keeps the power that crosses the plane. In a plane
/// that is parallel to `polar_axis`, about which the set lies in rings, it keeps the polar cosine
/// too.
Interpolation reflection(Quadrature const& quadrature, Vec3 normal, Vec3 polar_axis);

}  // namespace fluence::radiation
