#pragma once

#include "exec/block.hpp"
#include "radiation/acceleration/multigrid/level_view.hpp"
#include "radiation/acceleration/multigrid/network.hpp"

/// The kernels of a V-cycle. Each is for one level's nodes, unless it says otherwise.
namespace fluence::radiation {

/// Finds a level's smoother, and adds its matrix into the next level's.
struct CoarsenMatrix {
  MultigridLevel level;
  Span<double> next_conductance;
  Span<double> next_removal;

  FLUENCE_FUNCTION void operator()(std::uint32_t i) const {
    double sum = 0;
    double strongest = 0;
    for (std::uint32_t e = level.first_edge[i]; e < level.first_edge[i + 1]; ++e) {
      sum += level.conductance[e];
      strongest = max(strongest, level.conductance[e]);
      if (level.edge_places[e] == nowhere) continue;
      exec::add(&next_conductance[level.edge_places[e]],
                level.edge_factors[e] * level.conductance[e]);
    }
    // That damps by 2/3, 4/5 or 6/7, which is best for even grids of one, two or three dimensions.
    double const damped = sum + strongest;
    double const diagonal = level.removal[i] + damped;
    level.weight[i] = diagonal > 0 ? 1 / diagonal : 0;
    if (level.node_places[i] == nowhere) return;
    exec::add(&next_removal[level.node_places[i]], level.removal[i] * level.weight[i] * damped);
  }
};

struct SmoothFromZero {
  MultigridLevel level;

  FLUENCE_FUNCTION void operator()(std::uint32_t i) const {
    level.guess[i] = level.weight[i] * level.source[i];
  }
};

struct RestrictResidual {
  MultigridLevel level;
  Span<double> next_source;

  FLUENCE_FUNCTION void operator()(std::uint32_t i) const {
    std::uint32_t const place = level.node_places[i];
    if (place != nowhere)
      exec::add(&next_source[place], level.interpolation(i) * level.residual(i));
  }
};

struct AddCorrection {
  MultigridLevel level;
  Span<double> next_source;
  Span<double> next_solution;

  FLUENCE_FUNCTION void operator()(std::uint32_t i) const {
    std::uint32_t const place = level.node_places[i];
    if (place != nowhere) level.guess[i] += level.interpolation(i) * next_solution[place];
    if (i < next_source.size) next_source[i] = 0;
  }
};

struct SmoothAgain {
  MultigridLevel level;

  FLUENCE_FUNCTION void operator()(std::uint32_t i) const {
    level.solution[i] = multiply_add(level.weight[i], level.residual(i), level.guess[i]);
  }
};

/// The first level's matrix must be complete, and the others' zero.
FLUENCE_FUNCTION void coarsen_matrices_in(exec::Block const& block, CoarseLevels const& coarse) {
  for (std::uint32_t l = 0; l + 1 < coarse.levels.size; ++l) {
    MultigridLevel const level = coarse.levels[l];
    MultigridLevel const& next = coarse.levels[l + 1];
    block.for_each(level.nodes, CoarsenMatrix{level, next.conductance, next.removal});
  }
}

FLUENCE_FUNCTION void cycle_in(exec::Block const& block, CoarseLevels const& coarse) {
  for (std::uint32_t l = 0; l + 1 < coarse.levels.size; ++l) {
    MultigridLevel const level = coarse.levels[l];
    block.for_each(level.nodes, SmoothFromZero{level});
    block.for_each(level.nodes, RestrictResidual{level, coarse.levels[l + 1].source});
  }
  for (std::uint32_t l = coarse.levels.size - 1; l-- > 0;) {
    MultigridLevel const level = coarse.levels[l];
    MultigridLevel const& next = coarse.levels[l + 1];
    block.for_each(level.nodes, AddCorrection{level, next.source, next.solution});
    block.for_each(level.nodes, SmoothAgain{level});
  }
}

}  // namespace fluence::radiation
