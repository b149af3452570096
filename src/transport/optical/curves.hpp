#pragma once

#include <cstdint>
#include <vector>

#include "core/math.hpp"
#include "core/span.hpp"
#include "transport/physics/grid.hpp"
#include "transport/physics/slice.hpp"

/// Functions of a photon's energy. Each is linear between its points, and level beyond its ends.
namespace fluence::transport {

/// One of them, on the host. Its energies rise.
struct OpticalCurve {
  std::vector<double> energies;
  std::vector<double> values;

  static OpticalCurve level(double value) { return {{0}, {value}}; }

  double operator()(double energy) const;
};

/// The values of several curves at one energy. Curves that are used together share rows, which lie
/// at all the points of any of them, so that one search finds them all.
template <int Columns>
struct alignas(16) CurveRow {
  float energy = 0;
  float values[Columns] = {};
};

template <int Columns>
FLUENCE_FUNCTION CurveRow<Columns> row_at(Span<CurveRow<Columns> const> table, Slice range,
                                          float energy) {
  Span<CurveRow<Columns> const> const rows = range.of(table);
  std::uint32_t const index =
      last_not_above(energy, rows.size, [&](std::uint32_t i) { return rows[i].energy; });
  CurveRow<Columns> row = rows[index];
  if (index + 1 == rows.size || energy <= row.energy) return row;
  CurveRow<Columns> const next = rows[index + 1];
  float const fraction = (energy - row.energy) / (next.energy - row.energy);
  FLUENCE_UNROLL
  for (int i = 0; i < Columns; ++i) {
    row.values[i] = interpolate(row.values[i], next.values[i], fraction);
  }
  return row;
}

/// The energies of all the points of some curves, rising.
std::vector<float> all_energies(std::vector<OpticalCurve> const& curves);

/// Appends rows with a column for each curve.
template <int Columns>
Slice add_rows(std::vector<CurveRow<Columns>>& table, std::vector<OpticalCurve> const& curves) {
  std::vector<CurveRow<Columns>> rows;
  for (float const energy : all_energies(curves)) {
    CurveRow<Columns>& row = rows.emplace_back();
    row.energy = energy;
    for (int i = 0; i < Columns; ++i) row.values[i] = static_cast<float>(curves.at(i)(energy));
  }
  return append(table, rows);
}

}  // namespace fluence::transport
