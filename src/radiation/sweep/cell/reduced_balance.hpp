#pragma once

#include "exec/overlap.hpp"
#include "radiation/sweep/cell/boundary_inflow.hpp"

namespace fluence::radiation {

/// Solves a shell, a triangle or a quadrilateral, by the lumped linear discontinuous method. The
/// balance of each corner is
///
///     volume (direction . gradient + opacity flux - source) + entering (flux - upwind flux)
///         + coupling net_radial_area (flux - half-angle flux) = 0.
///
/// In a thin zone a share of the collisions and the source is taken at the zone's mean, as in a
/// tetrahedron. All loops unroll, so a GPU's thread keeps the whole system in registers.
template <int Corners, int N>
class ReducedBalance {
  using Real = Lanes<N>;
  using Task = ZoneTask<N, ReducedZone>;
  static constexpr int degree = Corners == 2 ? 1 : 2;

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
    if (!term_.finishes) pose();
    exec::wait_for_previous();
    FLUENCE_UNROLL
    for (int c = 0; c < Corners; ++c) {
      before_[c] = term_.previous != AngularTerm::none ? Real::load(half_angle(c)) : 0;
    }
    if (term_.finishes) {
      FLUENCE_UNROLL
      for (int c = 0; c < Corners; ++c) pass_on(c, before_[c], 0);
      return;
    }
    add_inflow();
    eliminate();
    FLUENCE_UNROLL
    for (int c = 0; c < Corners; ++c) {
      Real const flux = baseline_[c] + rest_[c];
      if (half_angle_ != nullptr) {
        multiply_add(term_.extrapolation, flux - before_[c], flux).store(half_angle(c));
      }
      pass_on(c, flux, rest_[c]);
    }
  }

 private:
  /// It rounds as `flow_through` does.
  FLUENCE_FUNCTION double along(Vec2 area) const {
    return direction_.x * area.x + direction_.y * area.y;
  }

  FLUENCE_FUNCTION double* half_angle(int c) const {
    return row_of(half_angle_, c, zone_.sweep().batch.groups);
  }

  FLUENCE_FUNCTION bool is_boundary(int c, int k) const {
    return (zone_.visit().boundary_faces() >> FaceNode{shape_.face_nodes[c][k]}.face() & 1) != 0;
  }

  FLUENCE_FUNCTION BoundarySide boundary_side(int c, int k) const {
    return {zone_, 3U * c + k, zone_.side(3 * c + k).across};
  }

  FLUENCE_FUNCTION double* in_front(int c, int k) const {
    FaceNode const at{shape_.face_nodes[c][k]};
    return zone_.in_front(zone_.visit().slot(at.face()) * FaceNode::per_face + at.node());
  }

  FLUENCE_FUNCTION Real upwind_flux(int c, int k) const {
    double const* flux = in_front(c, k);
    if (is_boundary(c, k)) {
      BoundarySide const side = boundary_side(c, k);
      if (!side.is_plain && !zone_.sweep().is_driven) return 0;
      if (!side.is_plain) flux = side.inflow(zone_);
    }
    return Real::load(flux);
  }

  FLUENCE_FUNCTION double entering(int c, int k) const {
    return max(-along(shape_.outer[c][k]), 0.0);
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
    FLUENCE_UNROLL
    for (int c = 0; c < Corners; ++c) {
      baseline_[c] = zone_.baseline(isotropic[c]);
      source[c] = zone_.unmatched(isotropic[c], source[c]);
      mean_source = multiply_add(shape_.volume[c], source[c], mean_source);
    }
    mean_source = shape_.inverse_volume * unlumped * mean_source;
    Real const mixing = shape_.inverse_volume * unlumped * zone_.opacity();
    Real const own_opacity = lumped * zone_.opacity();

    FLUENCE_UNROLL
    for (int c = 0; c < Corners; ++c) {
      double const volume = shape_.volume[c];
      double const unlumping = -term_.coupling * shape_.unlumping[c];
      double loss = term_.coupling * shape_.net_radial_area[c] + unlumping * shape_.unlumping[c];
      FLUENCE_UNROLL
      for (int k = 0; k < degree; ++k) loss += entering(c, k);
      rest_[c] = volume * multiply_add(lumped, source[c], mean_source);
      Real const mixed = volume * mixing;
      FLUENCE_UNROLL
      for (int k = 0; k + 1 < Corners; ++k) {
        int const other = (c + 1 + k) % Corners;
        double const streaming = along(shape_.gradient[c][k]);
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
    Real upwind[Corners][degree];
    FLUENCE_UNROLL
    for (int s = 0; s < Corners * degree; ++s) {
      int const c = s / degree;
      int const k = s % degree;
      upwind[c][k] = entering(c, k) > 0 ? upwind_flux(c, k) : 0;
    }
    Real radial_part = 0;
    FLUENCE_UNROLL
    for (int c = 0; c < Corners; ++c) {
      radial_part = multiply_add(shape_.unlumping[c], before_[c] - baseline_[c], radial_part);
    }
    FLUENCE_UNROLL
    for (int c = 0; c < Corners; ++c) {
      Real const turned = multiply_add(shape_.net_radial_area[c], before_[c] - baseline_[c],
                                       -shape_.unlumping[c] * radial_part);
      rest_[c] = multiply_add(term_.coupling, turned, rest_[c]);
      FLUENCE_UNROLL
      for (int k = 0; k < degree; ++k) {
        rest_[c] = multiply_add(entering(c, k), upwind[c][k] - baseline_[c], rest_[c]);
      }
    }
  }

  /// Gaussian elimination. Upwinding keeps the pivots positive, even in a void.
  FLUENCE_FUNCTION void eliminate() {
    FLUENCE_UNROLL
    for (int p = 0; p < Corners; ++p) {
      matrix_[p][p] = 1 / matrix_[p][p];
      FLUENCE_UNROLL
      for (int row = p + 1; row < Corners; ++row) {
        Real const factor = -(matrix_[row][p] * matrix_[p][p]);
        rest_[row] = multiply_add(factor, rest_[p], rest_[row]);
        FLUENCE_UNROLL
        for (int j = p + 1; j < Corners; ++j)
          matrix_[row][j] = multiply_add(factor, matrix_[p][j], matrix_[row][j]);
      }
    }
    FLUENCE_UNROLL
    for (int p = Corners - 1; p >= 0; --p) {
      FLUENCE_UNROLL
      for (int j = p + 1; j < Corners; ++j)
        rest_[p] = multiply_add(-matrix_[p][j], rest_[j], rest_[p]);
      rest_[p] = rest_[p] * matrix_[p][p];
    }
  }

  FLUENCE_FUNCTION void pass_on(int c, Real const& flux, Real const& rest) const {
    if (zone_.weight() != 0) zone_.add_to_sum(c, rest);
    zone_.keep(c, flux);
    FLUENCE_UNROLL
    for (int k = 0; k < degree; ++k) {
      double const flow = along(shape_.outer[c][k]);
      if (flow <= 0) continue;
      flux.store(in_front(c, k));
      if (!is_boundary(c, k)) continue;
      BoundarySide const side = boundary_side(c, k);
      if (!side.is_plain) side.add_outflow(zone_, flow, flux);
    }
  }

  Task const& zone_;
  ReducedZone const& shape_;
  AngularTerm term_;
  Vec2 direction_;
  double* half_angle_ = nullptr;  ///< of the first corner and group; none outside a ring
  Real before_[Corners];          ///< the half-angle flux of the ordinate before
  Real baseline_[Corners];
  Real matrix_[Corners][Corners];
  Real rest_[Corners];  ///< the right-hand side, and then the solution
};

}  // namespace fluence::radiation
