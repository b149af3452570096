#include <fmt/format.h>

#include <string>

#include "transport/gdml/solid_reader.hpp"
#include "transport/solid/curved.hpp"
#include "transport/solid/twisted.hpp"

namespace fluence::transport::gdml {
namespace {

Solid read_cut_tube(Parameters const& p) {
  auto const number = [&](char const* name) { return p.defines.number(p.node, name); };
  return make_cut_tube(p.half("z"), p.radii("rmin", "rmax"), p.tube_phi_range(),
                       {number("lowX"), number("lowY"), number("lowZ")},
                       {number("highX"), number("highY"), number("highZ")});
}

Solid read_eltube(Parameters const& p) {
  return make_elliptical_tube({p.length("dx"), p.length("dy"), p.length("dz")});
}

/// The schema says that an absent cut is no cut. Geant4 takes it for a cut at z = 0 unless it has
/// loaded the schema, and so does this, unless that would leave nothing.
Solid read_ellipsoid(Parameters const& p) {
  Vec3 const semi_axes{p.length("ax"), p.length("by"), p.length("cz")};
  double const low_z = p.length_or("zcut1", 0);
  double const high_z = p.length_or("zcut2", 0);
  if (low_z == 0 && high_z == 0) return make_ellipsoid(semi_axes, -infinity, infinity);
  if (low_z >= high_z) {
    return make_ellipsoid(semi_axes, p.length_or("zcut1", -infinity),
                          p.length_or("zcut2", infinity));
  }
  if (!p.node.find("zcut1") || !p.node.find("zcut2")) {
    p.node.warn("its absent cut is taken to be at z = 0, as in Geant4 without the schema",
                "give both zcut1 and zcut2");
  }
  return make_ellipsoid(semi_axes, low_z, high_z);
}

Solid read_elcone(Parameters const& p) {
  return make_elliptical_cone(p.length("zcut"), p.defines.number(p.node, "dx"),
                              p.defines.number(p.node, "dy"), p.length("zmax"));
}

Solid read_paraboloid(Parameters const& p) {
  return make_paraboloid(p.length("dz"), p.length("rlo"), p.length("rhi"));
}

Solid read_hype(Parameters const& p) {
  return make_hyperboloid(p.half("z"), p.radii("rmin", "rmax"), p.angle("inst"), p.angle("outst"));
}

Solid read_torus(Parameters const& p) {
  return make_torus(p.length("rtor"), p.radii("rmin", "rmax"), p.phi_range());
}

Solid read_arb8(Parameters const& p) {
  double const half_z = p.length("dz");
  auto const corner = [&](std::size_t number, double z) {
    std::string const name = fmt::format("v{}", number);
    return Vec3{p.length((name + "x").c_str()), p.length((name + "y").c_str()), z};
  };
  Corners corners;
  for (std::size_t i = 0; i < 4; ++i) {
    corners.low[i] = corner(i + 1, -half_z);
    corners.high[i] = corner(i + 5, half_z);
  }
  return make_ruled_prism(corners);
}

Solid read_twisted_box(Parameters const& p) {
  TrapezoidEnd const end{p.half("y"), p.half("x"), p.half("x"), 0};
  return make_twisted_trapezoid(p.half("z"), end, end, 0, 0, p.angle("PhiTwist"));
}

Solid read_twisted_trd(Parameters const& p) {
  return make_twisted_trapezoid(p.half("z"), {p.half("y1"), p.half("x1"), p.half("x1"), 0},
                                {p.half("y2"), p.half("x2"), p.half("x2"), 0}, 0, 0,
                                p.angle("PhiTwist"));
}

Solid read_twisted_trap(Parameters const& p) {
  double const shear = p.angle("Alph");
  return make_twisted_trapezoid(p.half("z"), {p.half("y1"), p.half("x1"), p.half("x2"), shear},
                                {p.half("y2"), p.half("x3"), p.half("x4"), shear}, p.angle("Theta"),
                                p.angle("Phi"), p.angle("PhiTwist"));
}

/// Either `phi`, or one of `nseg` equal parts of `totphi`.
double twisted_tubs_width(Parameters const& p) {
  double const parts = std::trunc(p.number_or("nseg", 0));
  return parts == 0 ? p.angle("phi") : p.angle("totphi") / parts;
}

/// A `zlen` that is not zero selects the radii at the ends over those at z = 0.
Solid read_twisted_tubs(Parameters const& p) {
  double const twist = p.angle("twistedangle");
  double const width = twisted_tubs_width(p);
  double const half_z = p.length_or("zlen", 0) / 2;
  if (half_z == 0) {
    return make_twisted_tube(p.length_or("negativeEndz", 0), p.length_or("positiveEndz", 0),
                             p.radii("midinnerrad", "midouterrad"), width, twist);
  }
  Radii const ends = p.radii("endinnerrad", "endouterrad");
  double const narrowing = std::cos(twist / 2);
  return make_twisted_tube(-half_z, half_z, {narrowing * ends.inner, narrowing * ends.outer}, width,
                           twist);
}

}  // namespace

SolidReaders curved_readers() {
  return {{"cutTube",
           {read_cut_tube,
            {"z", "rmin", "rmax", "startphi", "deltaphi", "lowX", "lowY", "lowZ", "highX", "highY",
             "highZ"}}},
          {"eltube", {read_eltube, {"dx", "dy", "dz"}}},
          {"ellipsoid", {read_ellipsoid, {"ax", "by", "cz", "zcut1", "zcut2"}}},
          {"elcone", {read_elcone, {"dx", "dy", "zmax", "zcut"}}},
          {"paraboloid", {read_paraboloid, {"rlo", "rhi", "dz"}}},
          {"hype", {read_hype, {"rmin", "rmax", "inst", "outst", "z"}}},
          {"torus", {read_torus, {"rmin", "rmax", "rtor", "startphi", "deltaphi"}}},
          {"arb8",
           {read_arb8,
            {"dz", "v1x", "v1y", "v2x", "v2y", "v3x", "v3y", "v4x", "v4y", "v5x", "v5y", "v6x",
             "v6y", "v7x", "v7y", "v8x", "v8y"}}},
          {"twistedbox", {read_twisted_box, {"PhiTwist", "x", "y", "z"}}},
          {"twistedtrd", {read_twisted_trd, {"PhiTwist", "z", "x1", "y1", "x2", "y2"}}},
          {"twistedtrap",
           {read_twisted_trap,
            {"PhiTwist", "z", "Theta", "Phi", "y1", "x1", "x2", "y2", "x3", "x4", "Alph"}}},
          {"twistedtubs",
           {read_twisted_tubs,
            {"twistedangle", "endinnerrad", "endouterrad", "zlen", "midinnerrad", "midouterrad",
             "negativeEndz", "positiveEndz", "phi", "nseg", "totphi"}}}};
}

}  // namespace fluence::transport::gdml
