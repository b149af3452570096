#pragma once

#include "core/math.hpp"
#include "core/span.hpp"

namespace fluence::radiation {

/// A level on the device: the problem `removal x + sum of conductance (x - x at the end) = source`.
struct MultigridLevel {
  std::uint32_t nodes = 0;
  Span<std::uint32_t const> first_edge;
  Span<std::uint32_t const> ends;

  // See HierarchyLevel.
  Span<std::uint32_t const> node_places;
  Span<std::uint32_t const> edge_places;
  Span<float const> edge_factors;

  // The level before adds to these, so each is cleared when it has been used.
  Span<double> conductance;
  Span<double> removal;
  Span<double> source;

  Span<double> weight;  ///< of the damped Jacobi smoother
  Span<double> guess;   ///< has ghosts
  Span<double> solution;

  /// The share of its aggregate's correction that a node takes, which is what the smoother leaves
  /// of a constant error. So the node's removal reaches the aggregate in series with its edges, and
  /// a node at an open wall or in an absorber does not hold all of the aggregate to zero.
  FLUENCE_FUNCTION double interpolation(std::uint32_t i) const {
    return 1 - weight[i] * removal[i];
  }

  FLUENCE_FUNCTION double residual(std::uint32_t i) const {
    double const here = guess[i];
    double rest = source[i] - removal[i] * here;
    for (std::uint32_t e = first_edge[i]; e < first_edge[i + 1]; ++e) {
      rest = multiply_add(conductance[e], guess[ends[e]] - here, rest);
    }
    return rest;
  }
};

/// The last levels of a hierarchy, which are small and need no messages. One block of threads takes
/// them all, since a launch for each would take longer than the work.
struct CoarseLevels {
  Span<MultigridLevel const> levels;  ///< and one with no nodes
  Span<double> matrices;  ///< the conductances and removals of all levels but the finest
};

}  // namespace fluence::radiation
