#include "radiation/sweep/exchange/boundary_flux.hpp"

#include "exec/launch.hpp"

namespace fluence::radiation {

/// For each open border and group.
///
/// The ordinates carry an isotropic flux B through a face with H times its true power, pi B, and
/// H depends on the face's direction. So a wall emits B / H. That alone would hold an oven at B /
/// H, so the wall also gives back the share 1 - 1 / H of what leaves through it, up to B. Its
/// inflow is then B in equilibrium, and nothing if it is cold.
struct EmitFromWalls {
  StateView state;
  BoundaryFlux::Tables tables;
  Span<double> leakage;

  FLUENCE_FUNCTION void operator()(std::uint32_t i) const {
    std::uint32_t const index = i / state.groups;
    std::uint32_t const group = i % state.groups;
    Border const border = state.domain.borders[state.domain.closed_count + index];
    double const black = state.incoming[border.kind * state.groups + group];
    double const ratio = tables.half_range_ratios[index];

    // The corner's mean flux is halfway between what leaves and what comes in.
    double const mean = state.flux[border.corner * state.groups + group] / four_pi;
    double const leaving = clamp((2 * ratio * mean - black) / (2 * ratio - 1), 0.0, black);
    double const returned = (ratio - 1) * leaving;
    tables.wall_inflow[i] = (black + returned) / ratio;
    if (leakage.size == 0 || returned == 0) return;
    exec::add(&leakage[index], -pi * state.domain.sides[border.side].area() * returned);
  }
};

/// For each reflecting border and group, where every ordinate has an image.
struct SwapMirrorImages {
  StateView state;
  BoundaryFlux::Tables tables;

  FLUENCE_FUNCTION void operator()(std::uint32_t i) const {
    std::uint32_t const index = i / state.groups;
    std::uint32_t const first_row = state.domain.lagged_borders()[index].kind * state.pairs();
    auto const lagged = [&](std::uint32_t pair) -> double& {
      return state.change[state.mirror_index(index, pair) + i % state.groups];
    };
    for (std::uint32_t pair = 0; pair < state.pairs(); ++pair) {
      std::uint32_t const image = tables.terms[first_row + pair].from;
      if (image <= pair) continue;
      double const outflow = lagged(pair);
      lagged(pair) = lagged(image);
      lagged(image) = outflow;
    }
  }
};

/// For each reflecting border, pair and group.
struct KeepOutflow {
  StateView state;
  Span<double> outflow;

  FLUENCE_FUNCTION void operator()(std::uint32_t i) const {
    outflow[i] = state.change[state.first_lagged() + i];
  }
};

/// Likewise.
struct InterpolateMirrorImages {
  StateView state;
  BoundaryFlux::Tables tables;

  FLUENCE_FUNCTION void operator()(std::uint32_t i) const {
    std::uint32_t const lagged = i / state.groups;
    std::uint32_t const index = lagged / state.pairs();
    std::uint32_t const row =
        state.domain.lagged_borders()[index].kind * state.pairs() + lagged % state.pairs();
    double inflow = 0;
    for (std::uint32_t t = tables.first_terms[row]; t < tables.first_terms[row + 1]; ++t) {
      Interpolation::Term const term = tables.terms[t];
      inflow +=
          term.share *
          tables.outflow[(index * state.pairs() + term.from) * state.groups + i % state.groups];
    }
    state.change[state.first_lagged() + i] = inflow;
  }
};

namespace {

template <class Place>
BoundaryFlux::Tables lay_out_boundaries(Place& place, Domain const& domain, std::size_t groups) {
  std::size_t const mirrors = domain.closed_count - domain.shared_count;
  return {place(domain.half_range_ratios), place.zeros(domain.half_range_ratios.size() * groups),
          place(domain.mirrors.rows.first), place(domain.mirrors.rows.terms),
          place.zeros(domain.mirrors.interpolates ? mirrors * domain.mirrors.pairs * groups : 0)};
}

}  // namespace

BoundaryFlux::BoundaryFlux(Domain const& domain, std::uint32_t groups)
    : tables_(lay_out_boundaries(memory_, domain, groups)) {}

std::size_t BoundaryFlux::bytes(Domain const& domain, std::uint32_t groups) {
  exec::Measurer measurer;
  lay_out_boundaries(measurer, domain, groups);
  return measurer.bytes;
}

void BoundaryFlux::emit(StateView const& state, Span<double> leakage) const {
  exec::launch("emit_from_walls", tables_.wall_inflow.size, EmitFromWalls{state, tables_, leakage});
}

void BoundaryFlux::reflect(StateView const& state) const {
  Span<double> const outflow = tables_.outflow;
  if (outflow.size == 0) {
    exec::launch("reflect", state.domain.lagged_borders().size * state.groups,
                 SwapMirrorImages{state, tables_});
    return;
  }
  exec::launch("keep_outflow", outflow.size, KeepOutflow{state, outflow});
  exec::launch("reflect", outflow.size, InterpolateMirrorImages{state, tables_});
}

}  // namespace fluence::radiation
