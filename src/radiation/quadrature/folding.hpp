#pragma once

#include "radiation/quadrature/angular_term.hpp"
#include "radiation/quadrature/quadrature.hpp"

/// The ordinates of reduced geometries. Each stands for all directions that the symmetry makes
/// alike, and has their weight. Its components are along the mesh's axes, and then out of the mesh.
namespace fluence::radiation {

struct FoldedQuadrature {
  Quadrature ordinates;            ///< starting and finishing directions have no weight
  std::vector<AngularTerm> terms;  ///< of each
};

// Each takes a set that lies in rings about z, and has its images in the plane z = 0 and in the
// axis.

FoldedQuadrature fold_for_xy(Quadrature const& quadrature);

/// The set's z becomes the axis.
FoldedQuadrature fold_for_rz(Quadrature const& quadrature);

/// The set's z becomes the radius.
FoldedQuadrature fold_for_sphere(Quadrature const& quadrature);

}  // namespace fluence::radiation
