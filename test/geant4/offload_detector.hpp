#pragma once

#include <G4ThreeVector.hh>
#include <G4VUserDetectorConstruction.hh>
#include <atomic>
#include <vector>

namespace fluence::test {

/// A vacuum with things far apart in it:
/// - at the origin, the layers of a calorimeter along z; the first half is the region Front;
/// - along y = 1 m, volumes of vacuum with every kind of solid and of placement;
/// - at y = -1 m, boxes with fields: a uniform one at x = 0, and a Gradient at x = 1 m.
/// Every volume is sensitive.
class OffloadDetector : public G4VUserDetectorConstruction {
 public:
  G4VPhysicalVolume* Construct() override;
  void ConstructSDandField() override;

  /// The centres of the volumes of vacuum, each within 10 cm.
  std::vector<G4ThreeVector> test_volumes;

  /// The Gradient's field at its centre, along y.
  static inline std::atomic<double> gradient_tesla = 0.5;
};

}  // namespace fluence::test
