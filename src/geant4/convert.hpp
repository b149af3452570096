#pragma once

#include <CLHEP/Units/SystemOfUnits.h>

#include <G4AffineTransform.hh>
#include <G4ThreeVector.hh>

#include "transport/solid/transform.hpp"

/// Conversions between Geant4's types and Fluence's. Lengths are in mm there and in cm here; both
/// use MeV, ns and radians.
namespace fluence::geant4 {

inline Vec3 to_vector(G4ThreeVector const& v) { return {v.x(), v.y(), v.z()}; }
inline G4ThreeVector from_vector(Vec3 v) { return {v.x, v.y, v.z}; }

inline double to_cm(double length) { return length / CLHEP::cm; }
inline Vec3 to_cm(G4ThreeVector const& v) { return {to_cm(v.x()), to_cm(v.y()), to_cm(v.z())}; }
inline G4ThreeVector from_cm(Vec3 point) { return from_vector(CLHEP::cm * point); }

/// `motion` takes points from a daughter's frame to its mother's.
inline transport::Transform to_transform(G4AffineTransform const& motion) {
  auto const axis = [&](G4ThreeVector const& v) { return to_vector(motion.TransformAxis(v)); };
  return {to_cm(motion.NetTranslation()), axis({1, 0, 0}), axis({0, 1, 0}), axis({0, 0, 1})};
}

}  // namespace fluence::geant4
