#pragma once

#include "radiation/sweep/cell/zone_task.hpp"

/// The flux that crosses borders and cuts. A zone's solve sees only the front, so this is copied
/// into the front before the solve, and out of it after.
namespace fluence::radiation {

/// How flux crosses a side on one of Visit::boundary_faces.
struct BoundarySide {
  bool is_plain = false;  ///< through the front after all: another side of the face is a cut
  std::uint32_t lagged =
      no_cut;              ///< the place in StateView::flux of the task's first group, or else
  std::uint32_t wall = 0;  ///< the open wall that it lies on

  /// `across` is that of the zone's side `s`.
  template <class Task>
  FLUENCE_FUNCTION BoundarySide(Task const& zone, std::uint32_t s, std::uint32_t across) {
    StateView const& state = zone.sweep().state;
    DomainView const& domain = state.domain;
    std::uint32_t const pair = zone.angle() / 2;
    if (across < domain.with_ghosts()) {
      std::uint32_t const cut = zone.sweep().schedule.find_cut(pair, zone.side_number(s));
      is_plain = cut == no_cut;
      lagged = state.cut_index(cut) + zone.group();
    } else if (across < domain.corner_count + domain.closed_count) {
      lagged = state.mirror_index(across - domain.with_ghosts(), pair) + zone.group();
    } else {
      wall = across - domain.corner_count - domain.first_wall;
    }
  }

  /// Where its inflow is, in a sweep that is driven.
  template <class Task>
  FLUENCE_FUNCTION double const* inflow(Task const& zone) const {
    BatchSweep const& sweep = zone.sweep();
    StateView const& state = sweep.state;
    if (lagged != no_cut) return &state.flux[lagged];
    std::uint32_t const sheet = max(zone.angle(), sweep.last_plain_angle) - sweep.last_plain_angle;
    std::size_t const walls = state.domain.borders.size - state.domain.first_wall;
    return sweep.wall_inflow + (sheet * walls + wall) * state.groups + zone.group();
  }

  template <int N, class Flows>
  FLUENCE_FUNCTION void add_outflow(ZoneTask<N, Flows> const& zone, double flow,
                                    Lanes<N> const& flux) const {
    BatchSweep const& sweep = zone.sweep();
    if (lagged != no_cut) {
      for (int i = 0; i < N; ++i) exec::add(&sweep.sums[lagged + i], flux[i]);
    } else if (sweep.leakage.size > 0) {
      std::uint32_t const first = wall * sweep.state.groups + zone.group();
      for (int i = 0; i < N; ++i)
        exec::add(&sweep.leakage[first + i], zone.weight() * flow * flux[i]);
    }
  }
};

/// Calls `visit(s, flow, side)` for each of a zone's sides from `first` to before `end` that is
/// an open border or is lagged.
template <int N, class Visitor>
FLUENCE_FUNCTION void for_each_boundary_side(ZoneTask<N> const& zone, std::uint32_t first,
                                             std::uint32_t end, Visitor const& visit) {
  std::uint32_t const faces = zone.visit().boundary_faces();
  if (faces == 0) return;
  for (std::uint32_t s = first; s < end; ++s) {
    if ((faces >> zone.face_node(s).face() & 1) == 0) continue;
    BoundarySide const side(zone, s, zone.side(s).across);
    if (!side.is_plain) visit(s, zone.outer_flow(s), side);
  }
}

template <int N>
FLUENCE_FUNCTION void let_in(ZoneTask<N> const& zone, std::uint32_t first, std::uint32_t end) {
  for_each_boundary_side(
      zone, first, end, [&](std::uint32_t s, double flow, BoundarySide const& side) {
        if (flow >= 0) return;
        Lanes<N> const flux = zone.sweep().is_driven ? Lanes<N>::load(side.inflow(zone)) : 0;
        flux.store(zone.on_face(s));
      });
}

template <int N>
FLUENCE_FUNCTION void let_out(ZoneTask<N> const& zone, std::uint32_t first, std::uint32_t end) {
  for_each_boundary_side(zone, first, end,
                         [&](std::uint32_t s, double flow, BoundarySide const& side) {
                           if (flow > 0) side.add_outflow(zone, flow, zone.upwind_flux(s));
                         });
}

/// For each cut and group: turns the outflow in `change` into its partner's inflow.
struct SwapCuts {
  StateView state;
  Span<Cut const> cuts;

  FLUENCE_FUNCTION void operator()(std::uint32_t i) const {
    std::uint32_t const cut = i / state.groups;
    std::uint32_t const partner = cuts[cut].partner;
    if (partner >= cut) return;
    double& near = state.change[state.cut_index(cut) + i % state.groups];
    double& far = state.change[state.cut_index(partner) + i % state.groups];
    double const outflow = near;
    near = far;
    far = outflow;
  }
};

/// For each lagged face and group: gives it the inflow of isotropic radiation with its corner's
/// flux.
struct GuessInflow {
  StateView state;
  Span<Cut const> cuts;

  FLUENCE_FUNCTION void operator()(std::uint32_t i) const {
    std::uint32_t const corner = state.corner_of_lagged(i / state.groups, cuts);
    state.flux[state.first_lagged() + i] =
        state.flux[corner * state.groups + i % state.groups] / four_pi;
  }
};

}  // namespace fluence::radiation
