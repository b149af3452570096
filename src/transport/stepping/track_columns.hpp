#pragma once

#include <cstdint>

#include "exec/memory.hpp"

/// What only some runs need to know of a track. It lies in arrays beside the slots and the stack,
/// and a run has only the arrays that it uses.
namespace fluence::transport {

struct TrackExtras {
  static constexpr std::uint64_t no_parent = ~std::uint64_t{0};

  double time = 0;
  double weight = 1;                 ///< beyond that of its event
  double importance = 1;             ///< that which it has been split or rouletted for
  std::uint64_t parent = no_parent;  ///< the Track::id of the track that made it
};

/// The members of TrackExtras that a pool keeps.
struct ColumnChoice {
  bool time = false;
  bool weight = false;
  bool importance = false;
  bool parent = false;

  FLUENCE_FUNCTION bool any() const { return time || weight || importance || parent; }

  /// For each track.
  std::size_t bytes() const { return sizeof(double) * (time + weight + importance + parent); }
};

/// A column that is not kept is null, and reads as its default.
struct TrackColumns {
  double* times = nullptr;
  double* weights = nullptr;
  double* importances = nullptr;
  std::uint64_t* parents = nullptr;

  FLUENCE_FUNCTION ColumnChoice choice() const {
    return {times != nullptr, weights != nullptr, importances != nullptr, parents != nullptr};
  }

  FLUENCE_FUNCTION TrackExtras load(std::uint32_t index) const {
    TrackExtras extras;
    if (times != nullptr) extras.time = times[index];
    if (weights != nullptr) extras.weight = weights[index];
    if (importances != nullptr) extras.importance = importances[index];
    if (parents != nullptr) extras.parent = parents[index];
    return extras;
  }

  FLUENCE_FUNCTION void store(std::uint32_t index, TrackExtras const& extras) const {
    if (times != nullptr) times[index] = extras.time;
    if (weights != nullptr) weights[index] = extras.weight;
    if (importances != nullptr) importances[index] = extras.importance;
    if (parents != nullptr) parents[index] = extras.parent;
  }
};

/// Owns the device memory of some columns.
class ColumnStorage {
 public:
  ColumnStorage() = default;
  ColumnStorage(ColumnChoice choice, std::size_t tracks) : choice_(choice) { grow(tracks); }

  /// Keeps the values that it has.
  void grow(std::size_t tracks) {
    if (choice_.time) times_.grow(tracks);
    if (choice_.weight) weights_.grow(tracks);
    if (choice_.importance) importances_.grow(tracks);
    if (choice_.parent) parents_.grow(tracks);
  }

  /// From the next `grow` on.
  void keep_times() { choice_.time = true; }

  TrackColumns view() const {
    return {times_.data(), weights_.data(), importances_.data(), parents_.data()};
  }

 private:
  ColumnChoice choice_;
  exec::Array<double> times_;
  exec::Array<double> weights_;
  exec::Array<double> importances_;
  exec::Array<std::uint64_t> parents_;
};

}  // namespace fluence::transport
