#pragma once

#include "transport/geometry/detector.hpp"
#include "transport/tally/named_view.hpp"

namespace fluence::transport {

/// Where cells are, in order.
struct CellLabels {
  std::vector<std::int32_t> volumes;
  std::vector<double> centres;  ///< three for each
  std::size_t depth = 0;
  std::vector<std::int32_t> copy_numbers;  ///< `depth` for each, from the top, filled out with -1
};

/// Numbers the placed copies of some volumes, with no need to visit each.
class Cells {
 public:
  /// `detector` must outlive it.
  Cells(Detector const& detector, std::vector<std::uint32_t> const& volumes);

  /// It may be too large for any integer. The functions below need it to fit 32 bits.
  double count() const { return within_.back(); }

  /// By placement.
  std::vector<CellOffset> offsets(Hierarchy const& hierarchy) const;

  /// Those of the cells that `kept` marks.
  CellLabels labels(std::vector<bool> const& kept) const;

 private:
  struct Walk;

  Detector const& detector_;
  std::vector<bool> chosen_;
  std::vector<double> within_;  ///< the cells in one copy of each volume, itself included
  std::size_t depth_ = 0;       ///< of the deepest cell
};

}  // namespace fluence::transport
