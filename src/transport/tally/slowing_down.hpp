#pragma once

#include "transport/physics/charged_table.hpp"
#include "transport/tally/step_part.hpp"

namespace fluence::transport {

/// How a particle's kinetic energy falls along one step. The path that it spends between two
/// energies is in proportion to the difference of their ranges, as in continuous slowing down.
struct SlowingDown {
  double start_energy = 0;
  double end_energy = 0;
  double length = 0;
  ChargedTable table;  ///< unused if the two energies are equal

  /// Calls `visit(bin, part)` for each energy bin that the step passes through. The first of the
  /// `edges` is zero.
  template <class Visit>
  FLUENCE_FUNCTION void share(Span<double const> edges, Visit visit) const {
    std::uint32_t bin =
        last_not_above(start_energy, edges.size - 1, [&](std::uint32_t i) { return edges[i]; });
    for (StepPart part{0, 0}; part.end < 1; --bin) {
      double const end = edges[bin] > end_energy ? fraction_at(edges[bin]) : 1;
      part = {part.end, max(part.end, end)};
      visit(bin, part);
    }
  }

 private:
  FLUENCE_FUNCTION double fraction_at(double energy) const {
    // Ranges are in single precision, and over a small loss the stopping power is constant.
    double const loss = start_energy - end_energy;
    if (loss < 0.01 * start_energy) return (start_energy - energy) / loss;
    // A track that falls below the tracking cut gives up the rest of its energy on the spot.
    double const range = range_at(start_energy);
    double const covered = end_energy > 0 ? range - range_at(end_energy) : length;
    return min((range - range_at(energy)) / covered, 1.0);
  }

  FLUENCE_FUNCTION double range_at(double energy) const {
    return table.slowing(energy).range * std::sqrt(min(energy / ChargedGrid::edge(0), 1.0));
  }
};

}  // namespace fluence::transport
