#pragma once

#include "transport/solid/quadric.hpp"
#include "transport/solid/solid.hpp"

/// Makes cut tubes, elliptical solids, paraboloids, hyperboloids and tori.
namespace fluence::transport {

/// The ends are planes through z = -half_z and +half_z on the axis. Their outward normals may have
/// any length; one that is zero leaves its end square.
Solid make_cut_tube(double half_z, Radii radii, AngleRange phi, Vec3 low_normal, Vec3 high_normal);

Solid make_elliptical_tube(Vec3 half_size);

/// The part of an ellipsoid from `low_z` to `high_z`, either of which may lie beyond it.
Solid make_ellipsoid(Vec3 semi_axes, double low_z, double high_z);

/// Its semi-axes are the slopes times `apex_z - z`. It is no longer than from -apex_z to its apex.
Solid make_elliptical_cone(double half_z, double slope_x, double slope_y, double apex_z);

Solid make_paraboloid(double half_z, double low_radius, double high_radius);

/// Each wall has its `waist` at z = 0, and is swept by lines at its stereo angle to the axis.
Solid make_hyperboloid(double half_z, Radii waist, double inner_stereo, double outer_stereo);

/// A ring of these radii, swept around a circle of radius `sweep`.
Solid make_torus(double sweep, Radii radii, AngleRange phi);

/// Where `r^2` is at most `waist^2 + (slope z)^2`.
Quadric within_hyperboloid(double waist, double slope);

}  // namespace fluence::transport
