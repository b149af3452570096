#pragma once

#include <map>
#include <tuple>

#include "geant4/detector_import.hpp"
#include "geant4/solid_converter.hpp"

namespace fluence::geant4 {

/// Converts this thread's tree of volumes, from the world down. Daughters are stored before their
/// mothers, as a Detector requires. A subclass says which are needed, and what they are made of.
class GeometryImporter {
 public:
  /// It fills `imported`, which must outlive it.
  explicit GeometryImporter(ImportedDetector& imported) : imported_(imported) {}
  virtual ~GeometryImporter() = default;

  /// Throws std::invalid_argument if Fluence lacks the world's solid.
  void import_world();

 protected:
  ImportedDetector& imported() const { return imported_; }

 private:
  struct Draft {
    transport::Volume volume;
    Geant4Volume g4;
  };

  /// All but its daughters, with the material that it has now.
  virtual Geant4Volume describe(G4LogicalVolume& logical) = 0;
  virtual bool needs(Geant4Volume const& mother, G4LogicalVolume const& daughter) = 0;

  /// For a daughter that cannot be converted.
  virtual void leave_out(G4VPhysicalVolume const& placed, char const* cause,
                         Geant4Volume& mother) = 0;

  /// Completes a volume that has its name, its solid and its daughters.
  virtual void finish(transport::Volume& volume, Geant4Volume const& g4) = 0;

  Shape shape_of(G4LogicalVolume const& logical, bool varies = false);
  std::uint32_t volume_for(G4LogicalVolume& logical, Shape const& shape);
  void place(G4VPhysicalVolume& placed, Shape const& mother, Draft& draft);
  void place_parameterised(G4VPhysicalVolume& placed, Draft& draft);
  void place_replicas(G4VPhysicalVolume& placed, Shape const& mother, Draft& draft);
  void add_daughter(G4VPhysicalVolume& placed, int copy, transport::Transform const& transform,
                    Shape const& shape, Draft& mother);

  ImportedDetector& imported_;
  SolidConverter solids_{imported_.hash};
  std::map<std::tuple<G4LogicalVolume*, G4Material*, transport::Solid::Body const*>, std::uint32_t>
      volumes_;
};

}  // namespace fluence::geant4
