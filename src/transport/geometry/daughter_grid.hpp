#pragma once

#include <vector>

#include "transport/geometry/daughter_box.hpp"

/// Finds the few daughters that may hold a point, in a time that does not grow with their number.
/// A mother is cut into equal slices along one axis, and a slice that is still crowded is cut
/// again, as in Geant4's smart voxels.
namespace fluence::transport {

/// A part of a mother: some slices, which are further cells, or else a list of candidates.
struct alignas(16) GridCell {
  static constexpr std::uint32_t no_axis = 3;

  float low = 0;
  float slices_per_cm = 0;
  std::uint32_t first = 0;  ///< of its slices, or of its candidates
  std::uint32_t count : 30 = 0;
  std::uint32_t axis : 2 = no_axis;

  /// The end slices reach to infinity. It never falls as the coordinate rises, so a point in a box
  /// is in one of the slices between those of the box's ends, whatever the rounding.
  FLUENCE_FUNCTION std::uint32_t slice_at(Float3 point) const {
    float const place = (point.along(axis) - low) * slices_per_cm;
    return place >= 1 ? static_cast<std::uint32_t>(min(place, static_cast<float>(count - 1))) : 0;
  }
};

/// The grids of all mothers, as kernels see them.
struct GridView {
  Span<GridCell const> cells;
  Span<std::uint32_t const> candidates;  ///< indices of the daughters' leaves in their BVHs

  /// Those placed last come first.
  FLUENCE_FUNCTION Span<std::uint32_t const> candidates_at(std::uint32_t root, Float3 point) const {
    GridCell cell = cells[root];
    while (cell.axis != GridCell::no_axis) cell = cells[cell.first + cell.slice_at(point)];
    return candidates.subspan(cell.first, cell.count);
  }
};

class DaughterGrids {
 public:
  /// Makes the grid of a mother, whose BVH is the end of `nodes`, from `first_node` on. Returns its
  /// root.
  std::uint32_t add(std::vector<DaughterNode> const& nodes, std::uint32_t first_node);

  template <class Place>
  GridView view(Place&& place) const {
    return {place(cells_), place(candidates_)};
  }

 private:
  using Leaves = std::vector<std::uint32_t>;

  GridCell divide(std::vector<DaughterNode> const& nodes, Leaves const& leaves, DaughterBox region,
                  double allowance);

  std::vector<GridCell> cells_{GridCell{}};  ///< the first serves all volumes with no daughters
  std::vector<std::uint32_t> candidates_;
};

}  // namespace fluence::transport
