#include "transport/gdml/solid_reader.hpp"
#include "transport/solid/simple.hpp"
#include "transport/solid/twisted.hpp"

namespace fluence::transport::gdml {
namespace {

Solid read_box(Parameters const& p) { return make_box({p.half("x"), p.half("y"), p.half("z")}); }

Solid read_tube(Parameters const& p) {
  Radii const radii = p.radii("rmin", "rmax");
  return make_cone(p.half("z"), radii, radii, p.tube_phi_range());
}

Solid read_cone(Parameters const& p) {
  Radii low = p.radii("rmin1", "rmax1");
  Radii high = p.radii("rmin2", "rmax2");
  // Geant4 opens a bore that closes at one end to this radius (cm). Rays along it would notice.
  constexpr double pinhole = 1e-7;
  if (low.inner == 0 && high.inner > 0) low.inner = pinhole;
  if (high.inner == 0 && low.inner > 0) high.inner = pinhole;
  Solid cone = make_cone(p.half("z"), low, high, p.tube_phi_range());
  if (max(low.inner - low.outer, high.inner - high.outer) > pinhole) {
    p.node.warn("its inner radius exceeds its outer radius at one end, so it stops where they meet",
                "check its radii");
  }
  return cone;
}

Solid read_trd(Parameters const& p) {
  return make_trapezoid(p.half("z"), {p.half("y1"), p.half("x1"), p.half("x1"), 0},
                        {p.half("y2"), p.half("x2"), p.half("x2"), 0}, 0, 0);
}

Solid read_trap(Parameters const& p) {
  double const half_z = p.half("z");
  TrapezoidEnd const low{p.half("y1"), p.half("x1"), p.half("x2"), p.angle("alpha1")};
  TrapezoidEnd const high{p.half("y2"), p.half("x3"), p.half("x4"), p.angle("alpha2")};
  double const theta = p.angle("theta");
  double const phi = p.angle("phi");
  Corners const corners = trapezoid_corners(half_z, low, high, axis_drift(theta, phi));
  if (has_plane_sides(corners)) return make_trapezoid(half_z, low, high, theta, phi);
  p.node.warn("its sides are not planar, so they twist, as in ROOT", "check its dimensions");
  return make_ruled_prism(corners);
}

Solid read_para(Parameters const& p) {
  TrapezoidEnd const end{p.half("y"), p.half("x"), p.half("x"), p.angle("alpha")};
  return make_trapezoid(p.half("z"), end, end, p.angle("theta"), p.angle("phi"));
}

Solid read_sphere(Parameters const& p) {
  return make_sphere(p.radii("rmin", "rmax"), p.phi_range(), p.range("starttheta", "deltatheta"));
}

Solid read_orb(Parameters const& p) {
  return make_sphere({0, p.length("r")}, {0, 2 * pi}, {0, pi});
}

}  // namespace

SolidReaders simple_readers() {
  return {
      {"box", {read_box, {"x", "y", "z"}}},
      {"tube", {read_tube, {"z", "rmin", "rmax", "startphi", "deltaphi"}}},
      {"cone", {read_cone, {"z", "rmin1", "rmax1", "rmin2", "rmax2", "startphi", "deltaphi"}}},
      {"trd", {read_trd, {"z", "x1", "y1", "x2", "y2"}}},
      {"trap",
       {read_trap, {"z", "theta", "phi", "y1", "x1", "x2", "alpha1", "y2", "x3", "x4", "alpha2"}}},
      {"para", {read_para, {"x", "y", "z", "alpha", "theta", "phi"}}},
      {"sphere",
       {read_sphere, {"rmin", "rmax", "startphi", "deltaphi", "starttheta", "deltatheta"}}},
      {"orb", {read_orb, {"r"}}}};
}

}  // namespace fluence::transport::gdml
