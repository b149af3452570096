#pragma once

#include <functional>
#include <vector>

#include "transport/offload/books.hpp"

namespace fluence::transport::offload {

/// Rounds a value as the device does when it adds that to a FixedSum.
Uint128 units_of(double value);

/// What has come of some tracks, in the order of its arrival. Nothing that it gives out depends on
/// that order.
class Harvest {
 public:
  void add(Record const& record);
  void add(Account const& sums) { sums_.add(sums); }
  void add(std::vector<CellEntry> const& cells);

  /// Takes over all that another holds, and leaves it empty. This one must hold no steps.
  void take(Harvest& other);

  /// Calls `handle`, if there is one, for each step in order, and forgets them.
  void hand_over_steps(std::function<void(SensitiveStep const&)> const& handle);

  /// The rest, for tracks that brought so many units of energy.
  EventResult result(Uint128 source);

  /// It keeps the steps' memory.
  void clear();

 private:
  struct Cell {
    NavigationState nav;
    Uint128 deposit = 0;
    Uint128 length = 0;
  };

  void add(Cell const& cell);
  void merge_cells();

  Account sums_;
  std::vector<Cell> cells_;
  std::size_t merged_cells_ = 0;  ///< how many there were when last each was there once
  std::vector<SensitiveStep> steps_;
  std::vector<Handover> returned_;
};

}  // namespace fluence::transport::offload
