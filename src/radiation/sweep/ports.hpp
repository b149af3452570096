#pragma once

#include "radiation/sweep/zone_task.hpp"

/// Kernels for the flux that crosses borders and cuts.
namespace fluence::radiation {

/// For each border and group of a batch: adds what leaves to its ports, or to the leakage.
struct CollectBorders {
  BatchSweep sweep;
  Span<double> leakage;

  FLUENCE_FUNCTION void operator()(std::uint32_t i) const {
    StateView const& state = sweep.state;
    Batch const& batch = sweep.batch;
    std::uint32_t const index = i / batch.groups;
    std::uint32_t const group = i % batch.groups;
    Border const border = state.domain.borders[index];
    Vec3 const area = state.domain.sides[border.side].outer;
    bool const is_lagged = index < state.domain.lagged_count;
    double power = 0;
    for (std::uint32_t a = 0; a < batch.angles; ++a) {
      Ordinate const ordinate = state.ordinates[batch.first_angle + a];
      double const flow = dot(ordinate.direction, area);
      if (flow <= 0) continue;
      double const flux = batch.fresh[batch.at(a, border.corner, group)];
      power += ordinate.weight * flow * flux;
      if (!is_lagged) continue;
      sweep.sums[state.border_port(index, (batch.first_angle + a) / 2) + batch.first_group +
                 group] += flux;
    }
    if (!is_lagged) exec::add(&leakage[index - state.domain.lagged_count], power);
  }
};

/// For each cut and group of a batch: adds the flux of the corner upwind to the port.
struct CollectCuts {
  BatchSweep sweep;
  std::uint32_t first_cut;

  FLUENCE_FUNCTION void operator()(std::uint32_t i) const {
    StateView const& state = sweep.state;
    Batch const& batch = sweep.batch;
    std::uint32_t const index = first_cut + i / batch.groups;
    std::uint32_t const group = i % batch.groups;
    Cut const cut = sweep.schedule.cuts[index];
    Side const& side = state.domain.sides[cut.side];
    bool const first_enters = dot(state.ordinates[2 * cut.pair].direction, side.outer) < 0;
    std::uint32_t const angle = 2 * cut.pair + (first_enters ? 0 : 1);
    if (angle < batch.first_angle || angle >= batch.first_angle + batch.angles) return;
    sweep.sums[state.cut_port(index) + batch.first_group + group] +=
        batch.fresh[batch.at(angle - batch.first_angle, side.across, group)];
  }
};

/// For each reflecting border and group: turns the outflow in `change` into inflow. A face with no
/// mirror images sends the same power back isotropically.
struct Reflect {
  StateView state;
  Span<std::uint32_t const> mirror_pairs;

  FLUENCE_FUNCTION void operator()(std::uint32_t i) const {
    std::uint32_t const index = state.domain.shared_count + i / state.groups;
    Border const border = state.domain.borders[index];
    auto const port = [&](std::uint32_t pair) -> double& {
      return state.change[state.border_port(index, pair) + i % state.groups];
    };
    if (border.kind != Border::diffuse) {
      for (std::uint32_t pair = 0; pair < state.pairs(); ++pair) {
        std::uint32_t const image = mirror_pairs[border.kind * state.pairs() + pair];
        if (image <= pair) continue;
        double const outflow = port(pair);
        port(pair) = port(image);
        port(image) = outflow;
      }
      return;
    }
    double power = 0;
    double exposure = 0;
    for (std::uint32_t pair = 0; pair < state.pairs(); ++pair) {
      double const weight = state.port_weight(border.side, pair);
      power += weight * port(pair);
      exposure += weight;
    }
    for (std::uint32_t pair = 0; pair < state.pairs(); ++pair) port(pair) = power / exposure;
  }
};

/// For each port and group: gives it the inflow of isotropic radiation with its corner's flux.
struct GuessInflow {
  StateView state;
  Span<Cut const> cuts;

  FLUENCE_FUNCTION void operator()(std::uint32_t i) const {
    std::uint32_t const port = i / state.groups;
    std::uint32_t const border_ports = state.domain.lagged_count * state.pairs();
    std::uint32_t const corner = port < border_ports
                                     ? state.domain.borders[port / state.pairs()].corner
                                     : cuts[port - border_ports].corner;
    state.flux[state.first_port() + i] =
        state.flux[corner * state.groups + i % state.groups] / four_pi;
  }
};

}  // namespace fluence::radiation
