#pragma once

#include <vector>

#include "transport/offload/device_state.hpp"
#include "transport/offload/log_store.hpp"

namespace fluence::transport::offload {

/// A value in the fixed-point units of a FixedSum, rounded as the device rounds it.
Uint128 units_of(double value);

/// Gathers the cell sums, energy sums and returned tracks of a sub-event or an event. They
/// arrive in an order that depends on scheduling, so it sorts them or adds them as integers.
class ResultAccumulator {
 public:
  SortedLog log;  ///< of a sub-event

  void add(StagedRecord const& staged);
  void add(EventEnergyBalance const& sums) { sums_.add(sums); }
  void add(std::vector<CellEntry> const& cells);

  /// Moves in all that `other` holds but its log, and leaves that empty.
  void take(ResultAccumulator& other);

  /// `source` is the energy that was submitted, as `units_of` gives it.
  EventResult result(Uint128 source);

  /// Empties it, but keeps its memory for the next sub-event.
  void clear();

 private:
  struct Cell {
    NavigationState nav;
    double weight = 1;
    Uint128 deposit = 0;
    Uint128 length = 0;
  };

  void add(Cell const& cell);
  void merge_cells();

  EventEnergyBalance sums_;
  std::vector<Cell> cells_;
  std::size_t merged_cells_ = 0;  ///< the size of `cells_` after the last `merge_cells`
  std::vector<ReturnedTrack> returned_;
};

}  // namespace fluence::transport::offload
