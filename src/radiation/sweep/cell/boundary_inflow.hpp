#pragma once

#include "radiation/sweep/cell/zone_task.hpp"

/// The flux that crosses borders and cuts. A zone's solve sees only the front, so this is copied
/// into the front before the solve, and out of it after.
namespace fluence::radiation {

/// Calls `visit(s, flow, lagged)` for each of a zone's sides from `first` to before `end` that is
/// an open border or is lagged. `lagged` is the place in StateView::flux of the task's first group,
/// or `no_cut` if it is open.
template <int N, class Visitor>
FLUENCE_FUNCTION void for_each_boundary_side(ZoneTask<N> const& zone, std::uint32_t first,
                                             std::uint32_t end, Visitor const& visit) {
  std::uint32_t const faces = zone.visit().boundary_faces();
  if (faces == 0) return;
  StateView const& state = zone.sweep().state;
  DomainView const& domain = state.domain;
  std::uint32_t const pair = zone.angle() / 2;
  for (std::uint32_t s = first; s < end; ++s) {
    if ((faces >> zone.face_node(s).face() & 1) == 0) continue;
    Side const& side = zone.side(s);
    std::uint32_t lagged = no_cut;
    if (domain.is_interior(side)) {
      std::uint32_t const cut = zone.sweep().schedule.find_cut(pair, zone.side_number(s));
      if (cut == no_cut) continue;
      lagged = state.cut_index(cut) + zone.group();
    } else if (!domain.is_open(side)) {
      lagged = state.mirror_index(side.across - domain.with_ghosts(), pair) + zone.group();
    }
    visit(s, zone.outer_flow(s), lagged);
  }
}

template <int N>
FLUENCE_FUNCTION void let_in(ZoneTask<N> const& zone, std::uint32_t first, std::uint32_t end) {
  StateView const& state = zone.sweep().state;
  for_each_boundary_side(zone, first, end, [&](std::uint32_t s, double flow, std::uint32_t lagged) {
    if (flow >= 0) return;
    Lanes<N> flux = 0;
    if (zone.sweep().is_driven && lagged != no_cut) {
      flux = Lanes<N>::load(&state.flux[lagged]);
    } else if (zone.sweep().is_driven) {
      std::uint32_t const sheet =
          max(zone.angle(), zone.sweep().last_plain_angle) - zone.sweep().last_plain_angle;
      std::size_t const walls = state.domain.borders.size - state.domain.first_wall;
      flux = Lanes<N>::load(zone.sweep().wall_inflow +
                            (sheet * walls + state.domain.wall_of(zone.side(s))) * state.groups +
                            zone.group());
    }
    flux.store(zone.on_face(s));
  });
}

template <int N>
FLUENCE_FUNCTION void let_out(ZoneTask<N> const& zone, std::uint32_t first, std::uint32_t end) {
  BatchSweep const& sweep = zone.sweep();
  for_each_boundary_side(zone, first, end, [&](std::uint32_t s, double flow, std::uint32_t lagged) {
    if (flow <= 0 || (lagged == no_cut && sweep.leakage.size == 0)) return;
    double const* const flux = zone.on_face(s);
    if (lagged != no_cut) {
      for (int i = 0; i < N; ++i) exec::add(&sweep.sums[lagged + i], flux[i]);
      return;
    }
    std::uint32_t const wall =
        sweep.state.domain.wall_of(zone.side(s)) * sweep.state.groups + zone.group();
    for (int i = 0; i < N; ++i) exec::add(&sweep.leakage[wall + i], zone.weight() * flow * flux[i]);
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
