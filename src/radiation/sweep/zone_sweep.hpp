#pragma once

#include "exec/launch.hpp"
#include "radiation/mesh/mesh.hpp"
#include "radiation/state/view.hpp"
#include "radiation/sweep/batch.hpp"
#include "radiation/sweep/closure.hpp"
#include "radiation/sweep/lanes.hpp"
#include "radiation/sweep/schedule_view.hpp"

namespace fluence::radiation {

/// The sweep of one batch.
struct BatchSweep {
  StateView state;
  ScheduleView schedule;
  Batch batch;

  bool is_second_order = false;

  /// Whether the isotropic source and the inflow count. Without them the old flux is all there is.
  bool is_driven = true;

  /// Laid out like StateView::flux. Corners get the scalar flux, less 4 pi source / opacity where
  /// they are thick, and ports get the flux that leaves through them.
  double* sums = nullptr;
};

/// Solves the corner balances of one zone, for one angle and N groups.
template <int N>
class ZoneSweep {
  using Real = Lanes<N>;

 public:
  /// `angle` and `group` count from the batch's first.
  FLUENCE_FUNCTION ZoneSweep(BatchSweep const& sweep, Visit visit, std::uint32_t angle,
                             std::uint32_t group)
      : sweep_(sweep),
        visit_(visit),
        angle_(sweep.batch.first_angle + angle),
        group_(sweep.batch.first_group + group),
        ordinate_(sweep.state.ordinates[angle_]),
        fresh_(sweep.batch.fresh + sweep.batch.at(angle, 0, group)) {
    StateView const& state = sweep.state;
    Cell const zone = state.domain.zones[visit.zone];
    first_ = zone.first_corner;
    count_ = state.domain.zones[visit.zone + 1].first_corner - first_;
    for (int i = 0; i < N; ++i) {
      double const opacity = state.total(state.opacity[visit.zone * state.groups + group_ + i]);
      opacity_.lane[i] = opacity;
      path_.lane[i] = opacity * zone.width > 1e-8 ? 1 / opacity : 0;
      thick_.lane[i] = is_thick(zone, opacity) ? 1 : 0;
    }
  }

  FLUENCE_FUNCTION void solve() const {
    Terms terms;
    // All of the old flux is read first, as the fresh may take its place.
    for (std::uint32_t c = 0; c < most_corners; ++c) {
      if (c >= count_) continue;
      terms.isotropic[c] = isotropic_source(first_ + c);
      terms.old[c] = old_source(first_ + c);
      terms.inflow[c] = 0;
    }

    // Where a twisted zone's corners feed each other in a ring, go round until nothing changes.
    constexpr int most_rounds = 200;
    bool is_last = (visit_.plan & Visit::is_cyclic) == 0;
    Real before = 0;
    for (int round = 1;; ++round) {
      Real sum = 0;
      for (std::uint32_t turn = 0; turn < count_; ++turn) {
        std::uint32_t const c = visit_.corner(angle_ % 2 ? count_ - 1 - turn : turn);
        bool const is_apex = count_ == 5 && c == 4;
        sum = sum +
              (is_apex ? solve_corner<4>(c, terms, is_last) : solve_corner<3>(c, terms, is_last));
      }
      if (is_last) return;
      is_last = true;
      for (int i = 0; i < N && round < most_rounds; ++i) {
        if (std::abs(sum.lane[i] - before.lane[i]) > 1e-15 * std::abs(sum.lane[i])) is_last = false;
      }
      before = sum;
    }
  }

 private:
  struct Terms {
    Real isotropic[most_corners];  ///< the source from emission and scattering
    Real old[most_corners];        ///< the source that the old flux gives
    Real inflow[most_corners];     ///< through inner faces, from corners already solved
  };

  FLUENCE_FUNCTION Real isotropic_source(std::uint32_t corner) const {
    if (!sweep_.is_driven) return 0;
    return Real::load(&sweep_.state.work[corner * sweep_.state.groups + group_]);
  }

  FLUENCE_FUNCTION Real old_source(std::uint32_t corner) const {
    Batch const& batch = sweep_.batch;
    if (batch.old == nullptr) return 0;
    return sweep_.state.time_opacity *
           Real::load(&batch.old[fresh_ - batch.fresh + corner * batch.groups]);
  }

  /// The flux that comes in through an outer face.
  FLUENCE_FUNCTION Real upwind_flux(std::uint32_t side, std::uint32_t across) const {
    StateView const& state = sweep_.state;
    std::uint32_t port = 0;
    if (across < state.domain.corner_count) {
      std::uint32_t const cut = (visit_.plan & Visit::has_cuts) != 0
                                    ? sweep_.schedule.find_cut(angle_ / 2, side)
                                    : ScheduleView::uncut;
      if (cut == ScheduleView::uncut) return Real::load(&fresh_[across * sweep_.batch.groups]);
      port = state.cut_port(cut);
    } else if (std::uint32_t const border = across - state.domain.corner_count;
               border < state.domain.lagged_count) {
      port = state.border_port(border, angle_ / 2);
    } else if (sweep_.is_driven) {
      return Real::load(&state.incoming[state.domain.borders[border].kind * state.groups + group_]);
    }
    return sweep_.is_driven ? Real::load(&state.flux[port + group_]) : 0;
  }

  /// The published closure takes all of the streaming term, direction . gradient, to be along the
  /// edge that it looks down, which is of first order in thin zones unless the flux varies along
  /// that edge alone. This is the part along a hexahedron's other two edges, times the corner's
  /// volume, from how the inflow varies over the face opposite. It fades on faces that the
  /// direction grazes, where it would make the sweep unstable.
  FLUENCE_FUNCTION Real sideways(int k, double const* inner, std::uint32_t const* mate,
                                 Real const& opposite) const {
    DomainView const& domain = sweep_.state.domain;
    Real sum = 0;
    for (int j = 0; j < 3; ++j) {
      if (j == k) continue;
      std::uint32_t const index = domain.corners[first_ + mate[j]].first_side + k;
      Side const& side = domain.sides[index];
      if (dot(ordinate_.direction, side.outer) >= 0) continue;
      double const flow = clamp(inner[j], -8 * inner[k], 8 * inner[k]);
      sum = sum + 0.5 * flow * (upwind_flux(index, side.across) - opposite);
    }
    return sum;
  }

  /// Balances what flows in, flows out, collides and is emitted; returns the corner's flux.
  template <int Degree>
  FLUENCE_FUNCTION Real solve_corner(std::uint32_t c, Terms& terms, bool is_last) const {
    StateView const& state = sweep_.state;
    Corner const corner = state.domain.corners[first_ + c];
    double outflow = 0;
    double inner[Degree];
    std::uint32_t mate[Degree];
    double entering[Degree];  // the flow in through each outer face, or 0
    Real upwind[Degree];
    for (int k = 0; k < Degree; ++k) {
      Side const side = state.domain.sides[corner.first_side + k];
      double const outer = dot(ordinate_.direction, side.outer);
      inner[k] = dot(ordinate_.direction, side.inner);
      mate[k] = side.mate - first_;
      entering[k] = max(-outer, 0.0);
      upwind[k] = outer < 0 ? upwind_flux(corner.first_side + k, side.across) : 0;
      outflow += max(outer, 0.0) + max(inner[k], 0.0);
    }

    Real const source = terms.isotropic[c] + terms.old[c];
    Real gain = 0;
    Real excess[Degree];
    for (int k = 0; k < Degree; ++k) {
      excess[k] = 0;
      if (inner[k] > 0) {
        double opposite_flow = entering[k];
        Real opposite = upwind[k];
        if (int const next = (k + 1) % Degree; Degree == 4 && entering[next] > 0) {
          opposite_flow += entering[next];
          opposite = (entering[k] * upwind[k] + entering[next] * upwind[next]) / opposite_flow;
        }
        // With nothing coming in opposite, the closure's g is 0.
        Real const rise = terms.isotropic[mate[k]] + terms.old[mate[k]] - source;
        if (opposite_flow > 0) {
          Real streaming = source - opacity_ * opposite;
          if (Degree == 3 && sweep_.is_second_order && count_ == 8) {
            streaming = streaming - 1 / corner.volume * sideways(k, inner, mate, opposite);
          }
          excess[k] = excess_flow(inner[k], corner.volume, opacity_, streaming, rise);
        } else {
          excess[k] = 0.5 * inner[k] * path_ * rise;
        }
      }
      gain = gain + (entering[k] * upwind[k] - excess[k]);
    }

    // A thick corner's flux is a baseline, whose collisions match the isotropic source exactly, and
    // a small rest.
    Real const baseline = thick_ * path_ * terms.isotropic[c];
    Real const emitted = terms.old[c] + (1 - thick_) * terms.isotropic[c];
    Real const rest = 1 / (opacity_ * corner.volume + outflow) *
                      (gain - outflow * baseline + corner.volume * emitted + terms.inflow[c]);
    Real const flux = baseline + rest;

    terms.inflow[c] = 0;
    for (int k = 0; k < Degree; ++k) {
      if (inner[k] > 0) terms.inflow[mate[k]] = terms.inflow[mate[k]] + excess[k] + inner[k] * flux;
    }
    if (is_last) {
      double* const stored = fresh_ + (first_ + c) * sweep_.batch.groups;
      double* const sums = sweep_.sums + (first_ + c) * state.groups + group_;
      for (int i = 0; i < N; ++i) stored[i] = flux.lane[i];
      for (int i = 0; i < N; ++i) exec::add(sums + i, ordinate_.weight * rest.lane[i]);
    }
    return flux;
  }

  BatchSweep const& sweep_;
  Visit visit_;
  std::uint32_t angle_;
  std::uint32_t group_;
  Ordinate ordinate_;
  double* fresh_;  ///< of this angle and group, at corner 0
  std::uint32_t first_ = 0;
  std::uint32_t count_ = 0;
  Real opacity_;
  Real path_;   ///< the mean free path; 0 near a void, where it would only magnify rounding
  Real thick_;  ///< 1 or 0
};

}  // namespace fluence::radiation
