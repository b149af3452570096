#pragma once

#include "radiation/problem/closure.hpp"
#include "radiation/state/view.hpp"
#include "radiation/sweep/schedule/batch.hpp"
#include "radiation/sweep/schedule/schedule_view.hpp"

namespace fluence::radiation {

/// A stage's piece of the stored angular flux.
struct StoredFlux {
  void* values = nullptr;
  bool is_single = false;
  double source_per_value = 0;  ///< 0 if the old flux is not read
  double value_per_flux = 0;    ///< 0 if the fresh flux does not take its place

  /// The fresh flux is stored as flux + ratio (flux - old flux + lead / 4 pi).
  FluxExtrapolation extrapolation;
  double flux_per_value = 0;  ///< of the old flux, if it is read
};

/// The sweep of one batch.
struct BatchSweep {
  StateView state;
  ScheduleView schedule;
  Closure closure = Closure::second_order;

  /// Whether the isotropic source and the inflow count. Without them the old flux is all there is.
  bool is_driven = true;

  /// Laid out like StateView::flux. Corners get the scalar flux, less 4 pi source / opacity where
  /// they are thick, and lagged faces get the flux that leaves through them.
  double* sums = nullptr;

  /// By wall and group: for the angles up to `last_plain_angle`, then for each of the beams' own.
  double const* wall_inflow = nullptr;
  std::uint32_t last_plain_angle = 0;

  /// If there are any, the power that leaves through open walls is added here, by wall and group.
  Span<double> leakage;

  /// By angle, slot, node and group. Then come any half-angle fluxes, by ring, corner and group.
  double* front = nullptr;
  std::uint32_t slots = 0;  ///< for each angle

  Batch batch;
  StoredFlux stored;
};

}  // namespace fluence::radiation
