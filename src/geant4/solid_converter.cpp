#include "geant4/solid_converter.hpp"

#include <G4Box.hh>
#include <G4Cons.hh>
#include <G4CutTubs.hh>
#include <G4DisplacedSolid.hh>
#include <G4Ellipsoid.hh>
#include <G4EllipticalCone.hh>
#include <G4EllipticalTube.hh>
#include <G4ExtrudedSolid.hh>
#include <G4GenericPolycone.hh>
#include <G4GenericTrap.hh>
#include <G4Hype.hh>
#include <G4MultiUnion.hh>
#include <G4Orb.hh>
#include <G4Para.hh>
#include <G4Paraboloid.hh>
#include <G4Polycone.hh>
#include <G4Polyhedra.hh>
#include <G4ReflectedSolid.hh>
#include <G4ScaledSolid.hh>
#include <G4Sphere.hh>
#include <G4Tet.hh>
#include <G4Torus.hh>
#include <G4Trap.hh>
#include <G4Trd.hh>
#include <G4Tubs.hh>
#include <G4TwistedTubs.hh>
#include <G4VTwistedFaceted.hh>
#include <sstream>

#include "geant4/convert.hpp"
#include "transport/solid/boolean.hpp"
#include "transport/solid/curved.hpp"
#include "transport/solid/twisted.hpp"

namespace fluence::geant4 {
namespace {

using namespace transport;
using gdml::Form;

Radii radii_in_cm(double inner, double outer) { return {to_cm(inner), to_cm(outer)}; }

TrapezoidEnd end_in_cm(double half_y, double half_x_low, double half_x_high, double shear = 0) {
  return {to_cm(half_y), to_cm(half_x_low), to_cm(half_x_high), shear};
}

template <class Round>
AngleRange phi_of(Round const& s) {
  return {s.GetStartPhiAngle(), s.GetDeltaPhiAngle()};
}

template <class Round>
Radii radii_of(Round const& s) {
  return radii_in_cm(s.GetInnerRadius(), s.GetOuterRadius());
}

template <class Round>
Polygon corners_of(Round const& s) {
  Polygon corners;
  for (int i = 0; i < s.GetNumRZCorner(); ++i) {
    corners.push_back({to_cm(s.GetCorner(i).r), to_cm(s.GetCorner(i).z)});
  }
  return corners;
}

Shape block(Form::Kind kind, double half_z, TrapezoidEnd low, TrapezoidEnd high, Vec3 lean = {}) {
  return gdml::make_shape({kind, false, to_cm(half_z), low, high, lean, {}, {}, 0});
}

Shape revolved(Form::Kind kind, std::vector<ZPlane> planes, AngleRange phi, int sides = 0) {
  phi.width = phi.width > 0 ? min(phi.width, 2 * pi) : 2 * pi;
  return gdml::make_shape({kind, false, 0, {}, {}, {}, std::move(planes), phi, sides});
}

template <class Original>
Shape sectioned(Form::Kind kind, Original const& s, int sides = 0) {
  std::vector<ZPlane> planes(s.Num_z_planes);
  for (std::size_t i = 0; i < planes.size(); ++i) {
    planes[i] = {to_cm(s.Z_values[i]), radii_in_cm(s.Rmin[i], s.Rmax[i])};
  }
  return revolved(kind, std::move(planes), {s.Start_angle, s.Opening_angle}, sides);
}

Shape shape_of(G4Box const& s) {
  auto const end = end_in_cm(s.GetYHalfLength(), s.GetXHalfLength(), s.GetXHalfLength());
  return block(Form::Kind::box, s.GetZHalfLength(), end, end);
}

Shape shape_of(G4Trd const& s) {
  return block(Form::Kind::trd, s.GetZHalfLength(),
               end_in_cm(s.GetYHalfLength1(), s.GetXHalfLength1(), s.GetXHalfLength1()),
               end_in_cm(s.GetYHalfLength2(), s.GetXHalfLength2(), s.GetXHalfLength2()));
}

Shape shape_of(G4Para const& s) {
  auto const end = end_in_cm(s.GetYHalfLength(), s.GetXHalfLength(), s.GetXHalfLength(),
                             std::atan(s.GetTanAlpha()));
  G4ThreeVector const axis = s.GetSymAxis();
  return block(Form::Kind::para, s.GetZHalfLength(), end, end,
               {axis.x() / axis.z(), axis.y() / axis.z(), 0});
}

Shape shape_of(G4Trap const& s) {
  return {make_trapezoid(to_cm(s.GetZHalfLength()),
                         end_in_cm(s.GetYHalfLength1(), s.GetXHalfLength1(), s.GetXHalfLength2(),
                                   std::atan(s.GetTanAlpha1())),
                         end_in_cm(s.GetYHalfLength2(), s.GetXHalfLength3(), s.GetXHalfLength4(),
                                   std::atan(s.GetTanAlpha2())),
                         s.GetSymAxis().theta(), s.GetSymAxis().phi())};
}

Shape shape_of(G4Tubs const& s) {
  double const z = to_cm(s.GetZHalfLength());
  return revolved(Form::Kind::tube, {{-z, radii_of(s)}, {z, radii_of(s)}}, phi_of(s));
}

Shape shape_of(G4Cons const& s) {
  double const z = to_cm(s.GetZHalfLength());
  return revolved(Form::Kind::cone,
                  {{-z, radii_in_cm(s.GetInnerRadiusMinusZ(), s.GetOuterRadiusMinusZ())},
                   {z, radii_in_cm(s.GetInnerRadiusPlusZ(), s.GetOuterRadiusPlusZ())}},
                  phi_of(s));
}

Shape shape_of(G4Polycone const& s) {
  return sectioned(Form::Kind::polycone, *s.GetOriginalParameters());
}

Shape shape_of(G4GenericPolycone const& s) {
  return {make_generic_polycone(corners_of(s), {s.GetStartPhi(), s.GetEndPhi() - s.GetStartPhi()})};
}

Shape shape_of(G4Polyhedra const& s) {
  if (s.IsGeneric()) {
    return {make_generic_polyhedra(
        corners_of(s), {s.GetStartPhi(), s.GetEndPhi() - s.GetStartPhi()}, s.GetNumSide())};
  }
  return sectioned(Form::Kind::polyhedra, *s.GetOriginalParameters(), s.GetNumSide());
}

Shape shape_of(G4Sphere const& s) {
  return {make_sphere(radii_of(s), phi_of(s), {s.GetStartThetaAngle(), s.GetDeltaThetaAngle()})};
}

Shape shape_of(G4Orb const& s) {
  return {make_sphere(radii_in_cm(0, s.GetRadius()), {0, 2 * pi}, {0, pi})};
}

Shape shape_of(G4CutTubs const& s) {
  return {make_cut_tube(to_cm(s.GetZHalfLength()), radii_of(s), phi_of(s),
                        to_vector(s.GetLowNorm()), to_vector(s.GetHighNorm()))};
}

Shape shape_of(G4EllipticalTube const& s) {
  return {make_elliptical_tube(to_cm({s.GetDx(), s.GetDy(), s.GetDz()}))};
}

Shape shape_of(G4Ellipsoid const& s) {
  return {make_ellipsoid(to_cm({s.GetDx(), s.GetDy(), s.GetDz()}), to_cm(s.GetZBottomCut()),
                         to_cm(s.GetZTopCut()))};
}

Shape shape_of(G4EllipticalCone const& s) {
  return {make_elliptical_cone(to_cm(s.GetZTopCut()), s.GetSemiAxisX(), s.GetSemiAxisY(),
                               to_cm(s.GetZMax()))};
}

Shape shape_of(G4Paraboloid const& s) {
  return {make_paraboloid(to_cm(s.GetZHalfLength()), to_cm(s.GetRadiusMinusZ()),
                          to_cm(s.GetRadiusPlusZ()))};
}

Shape shape_of(G4Hype const& s) {
  return {make_hyperboloid(to_cm(s.GetZHalfLength()), radii_of(s), s.GetInnerStereo(),
                           s.GetOuterStereo())};
}

Shape shape_of(G4Torus const& s) {
  return {make_torus(to_cm(s.GetRtor()), radii_in_cm(s.GetRmin(), s.GetRmax()),
                     {s.GetSPhi(), s.GetDPhi()})};
}

Shape shape_of(G4GenericTrap const& s) {
  auto const corner = [&](int i, double side) {
    return to_cm({s.GetVertex(i).x(), s.GetVertex(i).y(), side * s.GetZHalfLength()});
  };
  Corners corners;
  for (int i = 0; i < 4; ++i) {
    corners.low[i] = corner(i, -1);
    corners.high[i] = corner(i + 4, 1);
  }
  return {make_ruled_prism(corners)};
}

Shape shape_of(G4VTwistedFaceted const& s) {
  return {make_twisted_trapezoid(to_cm(s.GetDz()),
                                 end_in_cm(s.GetDy1(), s.GetDx1(), s.GetDx2(), s.GetAlpha()),
                                 end_in_cm(s.GetDy2(), s.GetDx3(), s.GetDx4(), s.GetAlpha()),
                                 s.GetTheta(), s.GetPhi(), s.GetTwistAngle())};
}

Shape shape_of(G4TwistedTubs const& s) {
  return {make_twisted_tube(to_cm(s.GetEndZ(0)), to_cm(s.GetEndZ(1)), radii_of(s), s.GetDPhi(),
                            s.GetPhiTwist())};
}

Shape shape_of(G4Tet const& s) {
  std::vector<G4ThreeVector> const v = s.GetVertices();
  return {make_tetrahedron(to_cm(v[0]), to_cm(v[1]), to_cm(v[2]), to_cm(v[3]))};
}

Shape shape_of(G4ExtrudedSolid const& s) {
  Polygon corners;
  for (G4TwoVector const& v : s.GetPolygon()) corners.push_back({to_cm(v.x()), to_cm(v.y())});
  std::vector<Extrusion::Section> sections;
  for (auto const& cut : s.GetZSections()) {
    sections.push_back(
        {to_cm(cut.fZ), {to_cm(cut.fOffset.x()), to_cm(cut.fOffset.y())}, cut.fScale});
  }
  return {make_extrusion(corners, sections)};
}

Shape shape_of(G4TessellatedSolid const& s) {
  std::vector<Triangle> triangles;
  for (int i = 0; i < s.GetNumberOfFacets(); ++i) {
    G4VFacet const& facet = *s.GetFacet(i);
    auto const vertex = [&](int j) { return to_cm(facet.GetVertex(j)); };
    for (int j = 2; j < facet.GetNumberOfVertices(); ++j) {
      triangles.push_back({vertex(0), vertex(j - 1), vertex(j)});
    }
  }
  return {make_tessellation(std::move(triangles), [](std::string const& repairs) {
    throw std::invalid_argument(repairs);
  })};
}

/// Converts a solid as the first of `Classes` that it is an instance of.
template <class... Classes>
std::optional<Shape> shape_among(G4VSolid const& solid) {
  std::optional<Shape> shape;
  auto const take = [&](auto const* known) {
    if (known && !shape) shape = shape_of(*known);
  };
  (take(dynamic_cast<Classes const*>(&solid)), ...);
  return shape;
}

Transform motion_of(G4Transform3D const& m) {
  return {to_cm(m.getTranslation()),
          {m.xx(), m.yx(), m.zx()},
          {m.xy(), m.yy(), m.zy()},
          {m.xz(), m.yz(), m.zz()}};
}

/// A user's subclass that changes the shape also overrides GetEntityType, and is refused by that.
Shape primitive_shape(G4VSolid const& solid) {
  std::optional const shape =
      shape_among<G4Box, G4Trd, G4Para, G4Trap, G4Tubs, G4Cons, G4Polycone, G4GenericPolycone,
                  G4Polyhedra, G4Sphere, G4Orb, G4CutTubs, G4EllipticalTube, G4Ellipsoid,
                  G4EllipticalCone, G4Paraboloid, G4Hype, G4Torus, G4GenericTrap, G4VTwistedFaceted,
                  G4TwistedTubs, G4Tet, G4ExtrudedSolid, G4TessellatedSolid>(solid);
  require(shape && solid.GetEntityType().starts_with("G4"), "Fluence has no such solid");
  return *shape;
}

}  // namespace

Shape const& SolidConverter::of(G4VSolid const& solid) {
  Shape const*& known = by_address_[&solid];
  if (!known) known = &of_current_dimensions(solid);
  return *known;
}

Shape const& SolidConverter::of_current_dimensions(G4VSolid const& solid) {
  auto known = by_description_.find({&solid, ""});
  if (known != by_description_.end()) return known->second;
  hash_.add(std::string(solid.GetEntityType()));
  if (std::optional const whole = combine(solid)) return by_description_[{&solid, ""}] = {*whole};

  std::ostringstream stream;
  stream.precision(16);
  solid.StreamInfo(stream);
  std::pair const key{&solid, std::move(stream).str()};
  hash_.add(key.second);
  known = by_description_.find(key);
  if (known != by_description_.end()) return known->second;
  return by_description_.emplace(key, primitive_shape(solid)).first->second;
}

/// Converts a Boolean, displaced, scaled or reflected solid. Returns nothing for any other.
std::optional<Solid> SolidConverter::combine(G4VSolid const& solid) {
  auto const single = [](Operand const& only) {
    return make_transformed(only.solid, only.transform);
  };
  if (auto const* s = dynamic_cast<G4MultiUnion const*>(&solid)) {
    std::vector<Operand> parts(s->GetNumberOfSolids());
    for (int i = 0; i < s->GetNumberOfSolids(); ++i) {
      parts[i] = moved(*s->GetSolid(i), motion_of(s->GetTransformation(i)));
    }
    return make_union(std::move(parts));
  }
  if (auto const* s = dynamic_cast<G4ScaledSolid const*>(&solid)) {
    G4Scale3D const scale = s->GetScaleTransform();
    return single(
        moved(*s->GetUnscaledSolid(), Transform::scaling({scale.xx(), scale.yy(), scale.zz()})));
  }
  if (auto const* s = dynamic_cast<G4ReflectedSolid const*>(&solid)) {
    // Geant4 applies the motion to points, so the solid moves the other way.
    return single(
        moved(*s->GetConstituentMovedSolid(), motion_of(s->GetDirectTransform3D()).inverse()));
  }
  if (solid.GetDisplacedSolidPtr()) return single(operand(solid));

  G4String const type = solid.GetEntityType();
  if (type != "G4UnionSolid" && type != "G4IntersectionSolid" && type != "G4SubtractionSolid") {
    return std::nullopt;
  }
  Operand const first = operand(*solid.GetConstituentSolid(0));
  Operand const second = operand(*solid.GetConstituentSolid(1));
  if (type == "G4SubtractionSolid") return make_subtraction(first, second);
  return type == "G4UnionSolid" ? make_union({first, second}) : make_intersection({first, second});
}

Operand SolidConverter::operand(G4VSolid const& solid) {
  G4DisplacedSolid const* const s = solid.GetDisplacedSolidPtr();
  return s ? moved(*s->GetConstituentMovedSolid(), to_transform(s->GetDirectTransform()))
           : moved(solid, {});
}

Operand SolidConverter::moved(G4VSolid const& solid, Transform const& transform) {
  Solid const& converted = of(solid).solid;
  hash_.add(transform, converted.extent());
  return {converted, transform};
}

}  // namespace fluence::geant4
