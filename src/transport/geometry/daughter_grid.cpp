#include "transport/geometry/daughter_grid.hpp"

#include <algorithm>
#include <numeric>

namespace fluence::transport {
namespace {

/// One way to cut a cell.
struct Slicing {
  GridCell cell;
  double crowding = infinity;  ///< the mean length of the lists that a daughter is in
  double entries = 0;          ///< in the lists that differ from their neighbour below
};

/// The slices are narrow enough for a daughter to span about `span` of them.
Slicing try_slicing(std::vector<DaughterBox> const& boxes, DaughterBox const& region,
                    std::uint32_t axis, double span) {
  constexpr double most_slices = 1 << 20;
  float low = infinity;
  float high = -infinity;
  double widths = 0;
  for (DaughterBox const& box : boxes) {
    float const from = max(box.low.along(axis), region.low.along(axis));
    float const to = min(box.high.along(axis), region.high.along(axis));
    low = min(low, from);
    high = max(high, to);
    widths += max(to - from, 0.0F);
  }
  auto const daughters = static_cast<double>(boxes.size());
  if (!(widths > 0 && high - low < infinity)) return {};
  auto const count = static_cast<std::uint32_t>(
      clamp(span * daughters * (high - low) / widths, 2.0, min(4 * daughters, most_slices)));
  Slicing slicing{{low, static_cast<float>(count) / (high - low), 0, count, axis}};

  std::vector<std::uint32_t> starting(count + 1);
  std::vector<std::uint32_t> ended(count + 1);
  for (DaughterBox const& box : boxes) {
    ++starting[slicing.cell.slice_at(box.low)];
    ++ended[slicing.cell.slice_at(box.high) + 1];
  }
  double length = 0;
  double sum = 0;
  double squares = 0;
  for (std::uint32_t slice = 0; slice < count; ++slice) {
    length += static_cast<double>(starting[slice]) - ended[slice];
    sum += length;
    squares += square(length);
    if (starting[slice] + ended[slice] > 0) slicing.entries += length;
  }
  slicing.crowding = squares / sum;
  return slicing;
}

}  // namespace

std::uint32_t DaughterGrids::add(std::vector<DaughterNode> const& nodes, std::uint32_t first_node) {
  Leaves leaves((nodes.size() - first_node + 1) / 2);
  if (leaves.empty()) return 0;
  std::iota(leaves.begin(), leaves.end(), nodes.size() - leaves.size());
  std::ranges::sort(leaves, std::greater{}, [&](std::uint32_t leaf) { return nodes[leaf].item; });

  // Grids are finest where there are few daughters, and as long as they take little memory in all.
  constexpr double ample_entries = 1 << 22;
  double const room = ample_entries - static_cast<double>(candidates_.size());
  double const allowance = clamp(room / static_cast<double>(leaves.size()), 8.0, 64.0);
  GridCell const root = divide(nodes, leaves, nodes[first_node].extent, allowance);
  cells_.push_back(root);
  return cells_.size() - 1;
}

/// A daughter is listed in every slice that it reaches, but on average in at most `allowance`.
GridCell DaughterGrids::divide(std::vector<DaughterNode> const& nodes, Leaves const& leaves,
                               DaughterBox region, double allowance) {
  auto const daughters = static_cast<double>(leaves.size());
  std::vector<DaughterBox> boxes;
  for (std::uint32_t const leaf : leaves) boxes.push_back(nodes[leaf].extent);
  Slicing best{.cell = {}, .crowding = 0.8 * daughters};
  for (std::uint32_t axis = 0; axis < 3 && daughters > 2; ++axis) {
    double const span = allowance >= 27 ? 4 : max(std::cbrt(allowance) - 1, 0.25);
    Slicing const each = try_slicing(boxes, region, axis, span);
    if (each.crowding < best.crowding && each.entries <= allowance * daughters) best = each;
  }

  GridCell cell = best.cell;
  if (cell.axis == GridCell::no_axis) {
    cell.first = candidates_.size();
    cell.count = leaves.size();
    candidates_.insert(candidates_.end(), leaves.begin(), leaves.end());
    return cell;
  }

  // Neighbours with the same daughters share a list, which belongs to the first of them.
  std::vector<std::uint32_t> starts{0, cell.count};
  for (DaughterBox const& box : boxes) {
    starts.insert(starts.end(), {cell.slice_at(box.low), cell.slice_at(box.high) + 1});
  }
  std::ranges::sort(starts);
  starts.erase(std::unique(starts.begin(), starts.end()), starts.end());
  std::vector<Leaves> lists(starts.size() - 1);
  for (std::size_t i = 0; i < boxes.size(); ++i) {
    auto start = std::ranges::lower_bound(starts, cell.slice_at(boxes[i].low));
    for (; *start <= cell.slice_at(boxes[i].high); ++start) {
      lists[start - starts.begin()].push_back(leaves[i]);
    }
  }

  cell.first = cells_.size();
  cells_.resize(cells_.size() + cell.count);
  for (std::size_t i = 0; i < lists.size(); ++i) {
    region.low.set(cell.axis, cell.low + static_cast<float>(starts[i]) / cell.slices_per_cm);
    region.high.set(cell.axis, cell.low + static_cast<float>(starts[i + 1]) / cell.slices_per_cm);
    GridCell const part = divide(nodes, lists[i], region, allowance * daughters / best.entries);
    std::fill_n(cells_.begin() + cell.first + starts[i], starts[i + 1] - starts[i], part);
  }
  return cell;
}

}  // namespace fluence::transport
