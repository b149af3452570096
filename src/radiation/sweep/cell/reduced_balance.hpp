#pragma once

#include "exec/overlap.hpp"
#include "radiation/sweep/cell/boundary_inflow.hpp"

// A CPU's compiler leaves these loops rolled unless it is told, and then keeps the system in
// memory.
#ifdef FLUENCE_GPU_COMPILER
#define FLUENCE_UNROLL_ALL FLUENCE_UNROLL
#else
#define FLUENCE_UNROLL_ALL _Pragma("GCC unroll 8")
#endif

namespace fluence::radiation {

/// Solves a shell, a triangle or a quadrilateral, by the lumped linear discontinuous method. The
/// balance of each corner is
///
///     volume (direction . gradient + opacity flux - source) + entering (flux - upwind flux)
///         + coupling net_radial_area (flux - half-angle flux) = 0.
///
/// In a thin zone a share of the collisions and the source is taken at the zone's mean, as in a
/// tetrahedron. Its loops unroll, so a thread keeps the whole system in registers.
template <int Corners, int N>
class ReducedBalance {
  using Real = Lanes<N>;
  using Task = ZoneTask<N, ReducedZone>;
  static constexpr int degree = Corners == 2 ? 1 : 2;
  static constexpr int sides = Corners * degree;  ///< side s is at corner s / degree

 public:
  FLUENCE_FUNCTION ReducedBalance(Task const& zone, ReducedZone const& shape,
                                  AngularTerm const& term)
      : zone_(zone), shape_(shape), term_(term) {
    BatchSweep const& sweep = zone.sweep();
    Vec3 const direction = sweep.state.ordinates[zone.angle()].direction;
    direction_ = {direction.x, direction.y};
    std::size_t const faces = std::size_t{sweep.batch.angles} * sweep.slots * FaceNode::per_face;
    std::size_t const corner =
        std::size_t{term.ring} * sweep.state.domain.corner_count + zone.visit().first_corner;
    if (term.ring == AngularTerm::none) return;
    half_angle_ = sweep.front + (faces + corner) * sweep.batch.groups +
                  (zone.group() - sweep.batch.first_group);
  }

  /// The equations are posed while the stage before may still be running.
  FLUENCE_FUNCTION void solve() {
    sort_sides();
    if (!term_.finishes) pose();
    exec::wait_for_previous();
    let_in();
    FLUENCE_UNROLL_ALL
    for (int c = 0; c < Corners; ++c) {
      before_[c] = term_.previous != AngularTerm::none ? Real::load(half_angle(c)) : 0;
    }
    if (!term_.finishes) {
      add_inflow();
      eliminate();
    }
    pass_on();
    let_out();
  }

 private:
  /// It rounds as `flow_through` does.
  FLUENCE_FUNCTION double outer_flow(int s) const {
    Vec2 const area = shape_.outer[s / degree][s % degree];
    return direction_.x * area.x + direction_.y * area.y;
  }

  FLUENCE_FUNCTION double* half_angle(int c) const {
    return row_of(half_angle_, c, zone_.sweep().batch.groups);
  }

  /// A corner's first side is on the edge to the next corner, and its second on the edge before.
  /// Knowing the faces of those, as in `shape_faces`, spares a GPU many loads and shifts.
  FLUENCE_FUNCTION static int face_of(int s) {
    int const edge = (s / degree + Corners - s % degree) % Corners;
    return Corners < 4 ? edge : edge == 0 ? 2 : edge == 1 ? 1 : edge == 2 ? 3 : 0;
  }

  FLUENCE_FUNCTION double* in_front(int s) const {
    return zone_.in_front(zone_.visit().slot(face_of(s)) * FaceNode::per_face +
                          (at_second_node_ >> s & 1));
  }

  FLUENCE_FUNCTION void sort_sides() {
    at_second_node_ = shape_.at_second_node;
    FLUENCE_UNROLL_ALL
    for (int s = 0; s < sides; ++s) {
      double const flow = outer_flow(s);
      inflows_ |= flow < 0 ? 1U << s : 0;
      outflows_ |= flow > 0 ? 1U << s : 0;
    }
  }

  /// Calls `visit(s, side)` for those of some sides that are open borders or are lagged. This loop
  /// stays rolled, which keeps the kernel small.
  template <class Visitor>
  FLUENCE_FUNCTION void for_boundary_sides(std::uint32_t among, Visitor const& visit) const {
    std::uint32_t const faces = zone_.visit().boundary_faces();
    for (int s = 0; faces != 0 && among >> s != 0; ++s) {
      if ((among >> s & faces >> face_of(s) & 1) == 0) continue;
      BoundarySide const side(zone_, 3 * (s / degree) + s % degree,
                              shape_.across[s / degree][s % degree]);
      if (!side.is_plain) visit(s, side);
    }
  }

  FLUENCE_FUNCTION void let_in() const {
    for_boundary_sides(inflows_, [&](int s, BoundarySide const& side) {
      Real const flux = zone_.sweep().is_driven ? Real::load(side.inflow(zone_)) : 0;
      flux.store(in_front(s));
    });
  }

  FLUENCE_FUNCTION void let_out() const {
    for_boundary_sides(outflows_, [&](int s, BoundarySide const& side) {
      if (side.lagged != no_cut || zone_.sweep().leakage.size > 0) {
        side.add_outflow(zone_, outer_flow(s), Real::load(in_front(s)));
      }
    });
  }

  FLUENCE_FUNCTION double entering(int c, int k) const {
    return max(-outer_flow(c * degree + k), 0.0);
  }

  /// Sets up the equations for the rest of the flux, above its baseline, with no inflow.
  FLUENCE_FUNCTION void pose() {
    Real isotropic[Corners];
    Real source[Corners];
    zone_.read_sources(
        Corners, [](std::uint32_t c) { return c; }, isotropic, source);

    // In a void, these give the linear functions their exact mass matrix.
    Real const depth = shape_.longest_edge * zone_.opacity();
    Real const unlumped = (Corners == 3 ? 0.75 : 2.0 / 3) / multiply_add(depth, depth, 1);
    Real const lumped = 1 - unlumped;
    Real mean_source = 0;
    FLUENCE_UNROLL_ALL
    for (int c = 0; c < Corners; ++c) {
      baseline_[c] = zone_.baseline(isotropic[c]);
      source[c] = zone_.unmatched(isotropic[c], source[c]);
      mean_source = multiply_add(shape_.volume[c], source[c], mean_source);
    }
    mean_source = shape_.inverse_volume * unlumped * mean_source;
    Real const mixing = shape_.inverse_volume * unlumped * zone_.opacity();
    Real const own_opacity = lumped * zone_.opacity();

    FLUENCE_UNROLL_ALL
    for (int c = 0; c < Corners; ++c) {
      double const volume = shape_.volume[c];
      double const unlumping = -term_.coupling * shape_.unlumping[c];
      double loss = term_.coupling * shape_.net_radial_area[c] + unlumping * shape_.unlumping[c];
      FLUENCE_UNROLL_ALL
      for (int k = 0; k < degree; ++k) loss += entering(c, k);
      rest_[c] = volume * multiply_add(lumped, source[c], mean_source);
      Real const mixed = volume * mixing;
      FLUENCE_UNROLL_ALL
      for (int k = 0; k + 1 < Corners; ++k) {
        int const other = (c + 1 + k) % Corners;
        Vec2 const weight = shape_.gradient[c][k];
        double const streaming = multiply_add(direction_.x, weight.x, direction_.y * weight.y);
        loss -= streaming;
        rest_[c] = multiply_add(streaming, baseline_[c] - baseline_[other], rest_[c]);
        matrix_[c][other] = multiply_add(shape_.volume[other], mixed,
                                         streaming + unlumping * shape_.unlumping[other]);
      }
      matrix_[c][c] = multiply_add(volume, own_opacity + mixed, loss);
    }
  }

  /// From the zones upwind, and from the ordinate before.
  FLUENCE_FUNCTION void add_inflow() {
    Real upwind[sides];
    FLUENCE_UNROLL_ALL
    for (int s = 0; s < sides; ++s)
      upwind[s] = (inflows_ >> s & 1) != 0 ? Real::load(in_front(s)) : 0;
    Real radial_part = 0;
    FLUENCE_UNROLL_ALL
    for (int c = 0; c < Corners; ++c) {
      radial_part = multiply_add(shape_.unlumping[c], before_[c] - baseline_[c], radial_part);
    }
    FLUENCE_UNROLL_ALL
    for (int c = 0; c < Corners; ++c) {
      Real const turned = multiply_add(shape_.net_radial_area[c], before_[c] - baseline_[c],
                                       -shape_.unlumping[c] * radial_part);
      rest_[c] = multiply_add(term_.coupling, turned, rest_[c]);
      FLUENCE_UNROLL_ALL
      for (int k = 0; k < degree; ++k) {
        rest_[c] = multiply_add(entering(c, k), upwind[c * degree + k] - baseline_[c], rest_[c]);
      }
    }
  }

  /// Gaussian elimination. Upwinding keeps the pivots positive, even in a void.
  FLUENCE_FUNCTION void eliminate() {
    FLUENCE_UNROLL_ALL
    for (int p = 0; p < Corners; ++p) {
      matrix_[p][p] = 1 / matrix_[p][p];
      FLUENCE_UNROLL_ALL
      for (int row = p + 1; row < Corners; ++row) {
        Real const factor = -(matrix_[row][p] * matrix_[p][p]);
        rest_[row] = multiply_add(factor, rest_[p], rest_[row]);
        FLUENCE_UNROLL_ALL
        for (int j = p + 1; j < Corners; ++j)
          matrix_[row][j] = multiply_add(factor, matrix_[p][j], matrix_[row][j]);
      }
    }
    FLUENCE_UNROLL_ALL
    for (int p = Corners - 1; p >= 0; --p) {
      FLUENCE_UNROLL_ALL
      for (int j = p + 1; j < Corners; ++j)
        rest_[p] = multiply_add(-matrix_[p][j], rest_[j], rest_[p]);
      rest_[p] = rest_[p] * matrix_[p][p];
    }
  }

  FLUENCE_FUNCTION void pass_on() const {
    Real flux[Corners];
    FLUENCE_UNROLL_ALL
    for (int c = 0; c < Corners; ++c)
      flux[c] = term_.finishes ? before_[c] : baseline_[c] + rest_[c];
    FLUENCE_UNROLL_ALL
    for (int s = 0; s < sides; ++s) {
      if ((outflows_ >> s & 1) != 0) flux[s / degree].store(in_front(s));
    }
    if (half_angle_ != nullptr && !term_.finishes) {
      FLUENCE_UNROLL_ALL
      for (int c = 0; c < Corners; ++c) {
        multiply_add(term_.extrapolation, flux[c] - before_[c], flux[c]).store(half_angle(c));
      }
    }
    if (zone_.weight() != 0) {
      FLUENCE_UNROLL_ALL
      for (int c = 0; c < Corners; ++c) zone_.add_to_sum(c, rest_[c]);
    }
    if (zone_.sweep().stored.value_per_flux == 0) return;
    FLUENCE_UNROLL_ALL
    for (int c = 0; c < Corners; ++c) zone_.keep(c, flux[c]);
  }

  Task const& zone_;
  ReducedZone const& shape_;
  AngularTerm term_;
  Vec2 direction_;

  // A bit for each side.
  std::uint32_t inflows_ = 0;
  std::uint32_t outflows_ = 0;
  std::uint32_t at_second_node_ = 0;

  double* half_angle_ = nullptr;  ///< of the first corner and group; none outside a ring
  Real before_[Corners];          ///< the half-angle flux of the ordinate before
  Real baseline_[Corners];
  Real matrix_[Corners][Corners];
  Real rest_[Corners];  ///< the right-hand side, and then the solution
};

}  // namespace fluence::radiation
