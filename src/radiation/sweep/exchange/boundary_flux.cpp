#include "radiation/sweep/exchange/boundary_flux.hpp"

#include "exec/launch.hpp"

namespace fluence::radiation {

/// The flux that a wall sends out, and the part of that which it gives back.
///
/// The ordinates carry an isotropic flux B through a face with H times its true power, pi B, and
/// H depends on the face's direction. So a wall emits B / H. That alone would hold an oven at B /
/// H, so the wall also gives back the share 1 - 1 / H of what leaves through it, up to B. Its
/// inflow is then B in equilibrium, and nothing if it is cold.
struct WallEmission {
  double flux;
  double returned;

  FLUENCE_FUNCTION WallEmission(BoundaryFlux::Wall wall, double drive, double ratio, double leaving)
      : returned(wall.is_black ? (ratio - 1) * clamp(leaving, 0.0, drive) : 0) {
    flux = wall.beam == no_cut ? (drive + returned) / ratio : 0;
  }
};

/// For each open wall and group.
struct EmitFromWalls {
  StateView state;
  BoundaryFlux::Tables tables;
  bool counts;

  FLUENCE_FUNCTION void operator()(std::uint32_t i) const {
    std::uint32_t const wall = state.domain.albedos.size + i / state.groups;
    std::uint32_t const group = i % state.groups;
    std::uint32_t const at = wall * state.groups + group;
    Border const border = state.domain.borders[state.domain.first_wall + wall];
    BoundaryFlux::Wall const condition = tables.conditions[border.kind];
    double const drive = state.incoming[border.kind * state.groups + group];
    double const ratio = tables.half_range_ratios[wall];

    // The corner's mean flux is halfway between what leaves and what comes in.
    double const mean = state.flux[border.corner * state.groups + group] / four_pi;
    WallEmission const emission(condition, drive, ratio,
                                (2 * ratio * mean - drive) / (2 * ratio - 1));
    for (std::uint32_t angle = tables.last_plain_angle; angle < state.ordinates.size; ++angle) {
      tables.wall_inflow[(angle - tables.last_plain_angle) * tables.leakage.size + at] =
          angle == condition.beam ? pi * drive / state.ordinates[angle].weight : emission.flux;
    }
    if (counts)
      tables.leakage[at] = -pi * state.domain.sides[border.side].area() * emission.returned;
  }
};

/// For each wall that has an albedo, and group. By Kirchhoff's law it emits 1 - albedo of what a
/// black one does.
struct ReflectDiffusely {
  StateView state;
  BoundaryFlux::Tables tables;

  FLUENCE_FUNCTION void operator()(std::uint32_t i) const {
    std::uint32_t const wall = i / state.groups;
    std::uint32_t const group = i % state.groups;
    std::uint32_t const lagged = state.domain.first_wall - state.domain.shared_count + wall;
    Border const border = state.domain.lagged_borders()[lagged];
    double power = 0;
    for (std::uint32_t pair = 0; pair < state.pairs(); ++pair) {
      power += state.lagged_weight(border.side, pair) *
               state.change[state.mirror_index(lagged, pair) + group];
    }
    BoundaryFlux::Wall const condition = tables.conditions[border.kind];
    double const albedo = state.domain.albedos[wall];
    double const ratio = tables.half_range_ratios[wall];
    double const area = state.domain.sides[border.side].area();
    double const leaving = power / (pi * ratio * area);
    WallEmission const emission(condition, state.incoming[border.kind * state.groups + group],
                                ratio, leaving);
    for (std::uint32_t pair = 0; pair < state.pairs(); ++pair) {
      state.change[state.mirror_index(lagged, pair) + group] =
          albedo * leaving + (condition.is_black ? 1 - albedo : 1) * emission.flux;
    }
    tables.leakage[i] = (1 - albedo) * (power - pi * area * emission.returned);
  }
};

/// For each wall.
struct SumLeakage {
  BoundaryFlux::Tables tables;
  std::uint32_t groups;

  FLUENCE_FUNCTION void operator()(std::uint32_t wall) const {
    double sum = 0;
    for (double const power : tables.leakage.subspan(wall * groups, groups)) sum += power;
    tables.total_leakage[wall] = sum;
  }
};

/// For each mirror's border and group, where every ordinate has an image.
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

/// For each mirror's border, pair and group.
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
BoundaryFlux::Tables lay_out_boundaries(Place& place, Problem const& problem,
                                        Domain const& domain) {
  std::vector<BoundaryFlux::Wall> conditions;
  conditions.reserve(problem.boundaries.size());
  for (Boundary const& wall : problem.boundaries) {
    conditions.push_back({!wall.flux && !wall.direction, wall.direction ? wall.ordinate : no_cut});
  }
  std::size_t const groups = problem.groups();
  std::size_t const mirrors = domain.first_wall - domain.shared_count;
  std::size_t const walls = domain.half_range_ratios.size();
  return {place(domain.half_range_ratios),
          place(conditions),
          static_cast<std::uint32_t>(problem.quadrature.size() - problem.beam_ordinates - 1),
          place.zeros((1 + problem.beam_ordinates) * walls * groups),
          place.zeros(walls * groups),
          place.zeros(problem.flow_width() < groups ? walls : 0),
          place(domain.mirrors.rows.first),
          place(domain.mirrors.rows.terms),
          place.zeros(domain.mirrors.interpolates ? mirrors * domain.mirrors.pairs * groups : 0)};
}

std::uint32_t open_wall_groups(StateView const& state) {
  return (state.domain.borders.size - state.domain.closed_count) * state.groups;
}

}  // namespace

BoundaryFlux::BoundaryFlux(Problem const& problem, Domain const& domain)
    : tables_(lay_out_boundaries(memory_, problem, domain)) {}

std::size_t BoundaryFlux::bytes(Problem const& problem, Domain const& domain) {
  exec::Measurer measurer;
  lay_out_boundaries(measurer, problem, domain);
  return measurer.bytes;
}

void BoundaryFlux::emit(StateView const& state) const {
  exec::launch("emit_from_walls", open_wall_groups(state), EmitFromWalls{state, tables_, false});
}

Span<double> BoundaryFlux::emit_and_count(StateView const& state) const {
  exec::launch("emit_from_walls", open_wall_groups(state), EmitFromWalls{state, tables_, true});
  return tables_.leakage;
}

std::vector<double> BoundaryFlux::leakage(StateView const& state) const {
  if (tables_.total_leakage.size == 0) return exec::download(tables_.leakage);
  exec::launch("sum_leakage", tables_.total_leakage.size, SumLeakage{tables_, state.groups});
  return exec::download(tables_.total_leakage);
}

void BoundaryFlux::reflect(StateView const& state) const {
  exec::launch("reflect_diffusely", state.domain.albedos.size * state.groups,
               ReflectDiffusely{state, tables_});
  Span<double> const outflow = tables_.outflow;
  if (outflow.size == 0) {
    exec::launch("reflect", (state.domain.first_wall - state.domain.shared_count) * state.groups,
                 SwapMirrorImages{state, tables_});
    return;
  }
  exec::launch("keep_outflow", outflow.size, KeepOutflow{state, outflow});
  exec::launch("reflect", outflow.size, InterpolateMirrorImages{state, tables_});
}

}  // namespace fluence::radiation
