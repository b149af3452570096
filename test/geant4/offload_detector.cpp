#include "offload_detector.hpp"

#include <G4Box.hh>
#include <G4Cons.hh>
#include <G4CutTubs.hh>
#include <G4Ellipsoid.hh>
#include <G4EllipticalCone.hh>
#include <G4EllipticalTube.hh>
#include <G4ExtrudedSolid.hh>
#include <G4FieldManager.hh>
#include <G4GenericPolycone.hh>
#include <G4GenericTrap.hh>
#include <G4Hype.hh>
#include <G4IntersectionSolid.hh>
#include <G4LogicalVolumeStore.hh>
#include <G4MultiUnion.hh>
#include <G4NistManager.hh>
#include <G4Orb.hh>
#include <G4PVDivision.hh>
#include <G4PVParameterised.hh>
#include <G4PVPlacement.hh>
#include <G4PVReplica.hh>
#include <G4Para.hh>
#include <G4Paraboloid.hh>
#include <G4Polycone.hh>
#include <G4Polyhedra.hh>
#include <G4ProductionCuts.hh>
#include <G4QuadrangularFacet.hh>
#include <G4ReflectedSolid.hh>
#include <G4ReflectionFactory.hh>
#include <G4ScaledSolid.hh>
#include <G4Sphere.hh>
#include <G4SubtractionSolid.hh>
#include <G4Tet.hh>
#include <G4Torus.hh>
#include <G4Trap.hh>
#include <G4Trd.hh>
#include <G4TriangularFacet.hh>
#include <G4Tubs.hh>
#include <G4TwistedTrap.hh>
#include <G4TwistedTubs.hh>
#include <G4UniformMagField.hh>
#include <G4UnionSolid.hh>
#include <G4UserLimits.hh>

#include "offload_application.hpp"

// Lengths are in mm.
namespace fluence::test {
namespace {

constexpr double turn = CLHEP::twopi;

G4Material* nist(char const* name) { return G4NistManager::Instance()->FindOrBuildMaterial(name); }

G4LogicalVolume* filled(G4VSolid* solid, char const* material = "G4_Galactic") {
  return new G4LogicalVolume(solid, nist(material), solid->GetName());
}

void put(G4LogicalVolume* part, G4LogicalVolume* mother, G4Transform3D const& where, int copy = 0) {
  new G4PVPlacement(where, part, part->GetName(), mother, false, copy);
}

G4LogicalVolume* slice(G4LogicalVolume* mother, G4LogicalVolume* part, EAxis axis, int count,
                       double width, double offset = 0) {
  new G4PVReplica(part->GetName(), part, mother, axis, count, width, offset);
  return part;
}

G4Transform3D askew() { return G4Translate3D(5, -8, 12) * G4Rotate3D(0.7, {1, 2, 3}); }

class Potato : public G4Orb {
 public:
  Potato() : G4Orb("potato", 30) {}
  G4GeometryType GetEntityType() const override { return "Potato"; }
};

class Gradient : public G4MagneticField {
 public:
  void GetFieldValue(double const* point, double* field) const override {
    field[0] = field[2] = 0;
    field[1] = OffloadDetector::gradient_tesla * CLHEP::tesla * (point[0] / 1000 + point[2] / 200);
  }
};

/// Boxes that grow along z, of two thin materials in turn.
class Stairs : public G4VPVParameterisation {
 public:
  void ComputeTransformation(int copy, G4VPhysicalVolume* placed) const override {
    placed->SetTranslation({2.0 * copy, 0, 20.0 * copy - 30});
  }
  using G4VPVParameterisation::ComputeDimensions;
  void ComputeDimensions(G4Box& box, int copy, G4VPhysicalVolume const*) const override {
    box.SetXHalfLength(20 + 5 * copy);
  }
  G4Material* ComputeMaterial(int copy, G4VPhysicalVolume*, G4VTouchable const*) override {
    return materials_[copy % 2];
  }

 private:
  std::array<G4Material*, 2> materials_{nist("G4_Galactic"),
                                        new G4Material("thin", 2, 4 * CLHEP::g / CLHEP::mole,
                                                       1e-20 * CLHEP::g / CLHEP::cm3, kStateGas)};
};

G4VSolid* pyramid() {
  auto* const solid = new G4TessellatedSolid("pyramid");
  std::array<G4ThreeVector, 4> const base{
      {{-40, -30, -20}, {40, -30, -20}, {40, 30, -20}, {-40, 30, -20}}};
  solid->AddFacet(new G4QuadrangularFacet(base[3], base[2], base[1], base[0], ABSOLUTE));
  for (int i = 0; i < 4; ++i) {
    solid->AddFacet(new G4TriangularFacet(base[i], base[(i + 1) % 4], {5, 0, 50}, ABSOLUTE));
  }
  solid->SetSolidClosed(true);
  return solid;
}

std::vector<G4VSolid*> every_solid() {
  std::array const z{-40.0, 0.0, 30.0};
  std::array const inner{5.0, 10.0, 0.0};
  std::array const outer{30.0, 50.0, 20.0};
  auto* const box = new G4Box("box", 20, 30, 40);
  auto* const cone = new G4Cons("cone", 5, 20, 10, 40, 35, 0.3, 5);
  auto* const many = new G4MultiUnion("many");
  many->AddNode(*box, askew());
  many->AddNode(*cone, askew().inverse());
  many->Voxelize();
  return {
      box,
      cone,
      many,
      pyramid(),
      new G4Trd("trd", 20, 40, 30, 10, 35),
      new G4Para("para", 20, 30, 40, 0.2, 0.3, 2),
      new G4Trap("trap", 40, 0.2, 1, 20, 25, 30, 0.1, 10, 12.5, 15, 0.1),
      new G4Tubs("tube", 10, 40, 30, -1, 4),
      new G4CutTubs("cut", 10, 40, 40, 0.5, 5, {0, -0.3, -1}, {0.2, 0, 1}),
      new G4Sphere("sphere", 10, 50, 0.4, 5, 0.3, 2),
      new G4Orb("orb", 40),
      new G4Torus("torus", 5, 20, 35, 0.2, 5),
      new G4Polycone("polycone", 0.3, 5, 3, z.data(), inner.data(), outer.data()),
      new G4GenericPolycone("outline", 0.3, 5, 3, outer.data(), z.data()),
      new G4Polyhedra("polyhedra", 0.3, 5, 5, 3, z.data(), inner.data(), outer.data()),
      new G4Polyhedra("faceted", 0.3, turn, 5, 3, outer.data(), z.data()),
      new G4EllipticalTube("oval", 20, 30, 40),
      new G4Ellipsoid("ellipsoid", 20, 30, 50, -30, 40),
      new G4EllipticalCone("funnel", 0.3, 0.5, 60, 30),
      new G4Paraboloid("paraboloid", 30, 15, 40),
      new G4Hype("hype", 10, 30, 0.2, 0.5, 40),
      new G4Tet("tet", {0, 0, 50}, {50, 0, -20}, {-30, 40, -20}, {-30, -40, -25}),
      new G4GenericTrap(
          "arb", 30,
          {{-30, -30}, {-30, 30}, {30, 30}, {30, -30}, {-5, -20}, {-20, 20}, {20, 25}, {20, -20}}),
      new G4TwistedTrap("twisted", 0.5, 40, 0.2, 1, 20, 25, 30, 10, 12.5, 15, 0.1),
      new G4TwistedTubs("screw", 0.6, 10, 50, 30, 2),
      new G4ExtrudedSolid("extruded", {{-30, -30}, {-30, 30}, {0, 10}, {30, 30}, {30, -30}}, 30,
                          {5, 0}, 1, {0, -5}, 0.7),
      new G4UnionSolid("union", box, cone, askew()),
      new G4SubtractionSolid("difference", box, cone, askew()),
      new G4IntersectionSolid("intersection", box, cone, askew()),
      new G4UnionSolid("mirrored", new G4Orb("pip", 5),
                       new G4ReflectedSolid("image", cone, askew() * G4ReflectZ3D())),
      new G4ScaledSolid("scaled", cone, G4Scale3D(1.2, 0.7, 1))};
}

std::vector<G4LogicalVolume*> every_placement() {
  auto* const barrel = filled(new G4Tubs("barrel", 10, 50, 40, 0.2, 5.4));
  auto* const sector =
      slice(barrel, filled(new G4Tubs("sector", 10, 50, 40, -0.45, 0.9)), kPhi, 6, 0.9, 0.2);
  slice(sector, filled(new G4Tubs("ring", 10, 30, 40, -0.45, 0.9)), kRho, 2, 20, 10);

  auto* const grid = filled(new G4Box("grid", 40, 30, 20));
  auto* const strip = slice(grid, filled(new G4Box("strip", 10, 30, 20)), kXAxis, 4, 20);
  auto* const pad = slice(strip, filled(new G4Box("pad", 10, 10, 20)), kYAxis, 3, 20);
  put(filled(new G4Orb("bead", 7)), pad, G4Translate3D(1, 2, 3), 7);

  auto* const stairs = filled(new G4Box("stairs", 50, 50, 50));
  new G4PVParameterised("stair", filled(new G4Box("stair", 20, 30, 8)), stairs, kZAxis, 4,
                        new Stairs);

  auto* const wedge = filled(new G4Trd("wedge", 20, 40, 30, 10, 36));
  new G4PVDivision("part", filled(new G4Trd("part", 1, 1, 1, 1, 1)), wedge, kZAxis, 3, 0.0);

  auto* const mirror = filled(new G4Box("mirror", 55, 55, 55));
  auto* const horn = filled(new G4Cons("horn", 0, 15, 0, 30, 20, 0, turn));
  put(filled(new G4Box("chip", 6, 7, 8)), horn, G4Translate3D(3, 0, 8));
  G4ReflectionFactory::Instance()->Place(askew() * G4ReflectZ3D(), "horn", horn, mirror, false, 3);

  auto* const sack = filled(new G4Box("sack", 50, 50, 50));
  put(filled(new Potato), sack, askew());
  return {barrel, grid, stairs, wedge, mirror, sack};
}

void put_calorimeter(G4LogicalVolume* world) {
  for (char const* const name : {"Front", "Back"}) {
    auto* const half = filled(new G4Box(name, 100, 100, 30));
    auto* const layer =
        slice(half, filled(new G4Box("layer", 100, 100, 5), "G4_Si"), kZAxis, 6, 10);
    put(filled(new G4Box("lead", 100, 100, 2), "G4_Pb"), layer, G4Translate3D(0, 0, -3));
    put(half, world, G4Translate3D(0, 0, name[0] == 'F' ? -30 : 30));
    auto* const region = new G4Region(name);
    region->AddRootLogicalVolume(half);
    region->SetProductionCuts(new G4ProductionCuts);
    region->GetProductionCuts()->SetProductionCut(0.7);
  }
}

}  // namespace

G4VPhysicalVolume* OffloadDetector::Construct() {
  auto* const world = filled(new G4Box("world", 2e4, 2e3, 2e3));
  put_calorimeter(world);
  std::vector volumes = every_placement();
  for (G4VSolid* const solid : every_solid()) volumes.push_back(filled(solid));
  for (G4LogicalVolume* const volume : volumes) {
    test_volumes.emplace_back(300.0 * test_volumes.size(), 1000, 0);
    put(volume, world, G4Translate3D(test_volumes.back()) * askew(),
        static_cast<int>(test_volumes.size()));
  }
  volumes.front()->SetUserLimits(new G4UserLimits(1));
  put(filled(new G4Box("uniform", 100, 100, 100)), world, G4Translate3D(0, -1000, 0));
  put(filled(new G4Box("gradient", 100, 100, 100)), world, G4Translate3D(1000, -1000, 0));
  return new G4PVPlacement({}, world, "world", nullptr, false, 0);
}

void OffloadDetector::ConstructSDandField() {
  G4LogicalVolumeStore& store = *G4LogicalVolumeStore::GetInstance();
  G4VSensitiveDetector* const recorder = make_recorder();
  for (G4LogicalVolume* const volume : store) volume->SetSensitiveDetector(recorder);

  auto const magnetise = [&](char const* name, G4MagneticField* field) {
    store.GetVolume(name)->SetFieldManager(new G4FieldManager(field), true);
  };
  magnetise("uniform", new G4UniformMagField(G4ThreeVector(0, CLHEP::tesla, 0)));
  magnetise("gradient", new Gradient);
}

}  // namespace fluence::test
