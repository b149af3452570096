#pragma once

#include "radiation/domain/view.hpp"

namespace fluence::radiation {

/// A one-group diffusion problem on the corners: -div(D grad f) + removal f = source, with nothing
/// coming in through open borders.
struct DiffusionProblem {
  Span<double> coefficient;  ///< D, in cm; has ghosts
  Span<double> removal;      ///< 1/cm; the solve uses it up
  Span<double> source;       ///< times the corner's volume; likewise
  Span<double> solution;
};

/// An area vector in single precision.
struct ShortArea {
  float x = 0;
  float y = 0;
  float z = 0;

  FLUENCE_FUNCTION Vec3 widened() const { return {x, y, z}; }
};

/// An outer face. On a border of the mesh it has no area, and leads back to its own corner.
struct alignas(16) OuterLink {
  ShortArea area;
  std::uint32_t across = 0;
};

/// Twice the share of the jump at an outer face that counts in a corner's gradient, from the two
/// corners' coefficients. It falls on the more opaque side: a clear corner does not follow the
/// inside of a wall beside it (Ern, Stephansen and Zunino, IMA J. Numer. Anal. 29 (2009) 235).
FLUENCE_FUNCTION double jump_share(double own, double beyond) {
  return own == beyond ? 1 : 2 * beyond / (own + beyond);
}

/// A corner's half of what a unit of an outer face passes for a unit jump. `conductance` is D over
/// the corner's width. Transport has a quarter in all, but in thin zones that would let alternate
/// corners drift apart, which no coarse level could correct.
FLUENCE_FUNCTION double half_penalty(double conductance) {
  return 0.125 * max(1.0, 3 * conductance - 2);
}

/// The discretisation is the one that corner balance itself tends to in thick zones, so that it
/// predicts the sweep's slowest errors at any optical depth. A corner's gradient takes a mean of
/// the two sides' values on each face. A face passes a mean of their currents, and an outer face
/// also a penalty times the jump between them.
///
/// The time goes in reading the faces, so they are kept apart from the sweep's, in single
/// precision. That only changes the mesh a little: the matrix is applied to differences of f, in
/// double precision, and so stays symmetric, positive and conservative however thick the zones.
struct DiffusionMatrix {
  DiffusionProblem problem;

  // By side.
  Span<OuterLink> outer;
  Span<ShortArea> inner;
  Span<std::int8_t> to_mate;  ///< the corner beyond `inner`, less this one

  double unit_area = 1;  ///< keeps the areas within the range of a float

  /// Passes a corner's terms of the matrix times `f` to `add(corner, amount)`, and returns their
  /// product with `f`. `removal` must by now be all that a unit of f loses from the corner alone.
  template <class Add>
  FLUENCE_FUNCTION double apply(DomainView const& domain, Span<double> f, std::uint32_t c,
                                Add const& add) const {
    constexpr std::uint32_t most_sides = 4;
    std::uint32_t const first = domain.first_side(c);
    std::uint32_t const sides = domain.first_side(c + 1) - first;
    double const here = f[c];
    double const coefficient = problem.coefficient[c];
    double const per_area = coefficient * unit_area / domain.corners[c].volume;
    double const weight = per_area / 4 * unit_area;
    double loss = problem.removal[c] * here;
    double energy = loss * here;

    OuterLink links[most_sides];
    ShortArea inners[most_sides];
    std::uint32_t mates[most_sides] = {};
    double jumps[most_sides] = {};
    double shares[most_sides] = {};
    Vec3 rise;
    FLUENCE_UNROLL
    for (std::uint32_t k = 0; k < most_sides; ++k) {
      if (k == most_sides - 1 && sides < most_sides) break;
      links[k] = outer[first + k];
      inners[k] = inner[first + k];
      mates[k] = c + to_mate[first + k];
      jumps[k] = f[links[k].across] - here;
      shares[k] = jump_share(coefficient, problem.coefficient[links[k].across]);
      rise = multiply_add(shares[k] * jumps[k], links[k].area.widened(), rise);
      rise = multiply_add(f[mates[k]] - here, inners[k].widened(), rise);
    }
    Vec3 const current = weight * rise;
    energy += dot(current, rise);

    FLUENCE_UNROLL
    for (std::uint32_t k = 0; k < most_sides; ++k) {
      if (k == most_sides - 1 && sides < most_sides) break;
      Vec3 const area = links[k].area.widened();
      // The corner beyond has the other half of the jump's term.
      double const size = norm(area);
      double const jump_flow =
          half_penalty(shares[k] * per_area * size) * unit_area * size * jumps[k];
      double const outer_flow = shares[k] * dot(area, current) + jump_flow;
      double const inner_flow = dot(inners[k].widened(), current);
      add(links[k].across, outer_flow);
      add(mates[k], inner_flow);
      loss -= outer_flow + inner_flow;
      energy += jump_flow * jumps[k];
    }
    add(c, loss);
    return energy;
  }
};

}  // namespace fluence::radiation
