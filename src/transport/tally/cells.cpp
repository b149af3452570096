#include "transport/tally/cells.hpp"

#include <algorithm>

#include "transport/tally/logical_volumes.hpp"

namespace fluence::transport {

/// Visits the cells in order. A Path limits how deep it goes.
struct Cells::Walk {
  Cells const& cells;
  std::vector<bool> const& kept;
  LogicalVolumes logical{cells.detector_};
  CellLabels labels = {};
  std::size_t next = 0;
  std::vector<std::int32_t> path = {};

  void visit(std::uint32_t index, Solid const& solid, Transform const& frame) {
    auto const first = kept.begin() + static_cast<std::ptrdiff_t>(next);
    auto const count = static_cast<std::ptrdiff_t>(cells.within_[index]);
    if (std::find(first, first + count, true) == first + count) {
      next += count;
      return;
    }
    if (cells.chosen_[index] && kept[next++]) add(index, frame.point_out(solid.extent().centre()));

    Volume const& volume = cells.detector_.volumes[index];
    for (Daughter const& daughter : volume.daughters) {
      if (cells.within_[daughter.volume] == 0) continue;
      for (std::uint32_t copy = 0; copy < volume.copies_of_each_daughter(); ++copy) {
        Transform placed = daughter.transform;
        if (volume.row) placed.origin = placed.origin + volume.row->offset(copy);
        path.push_back(daughter.copy_number + copy);
        visit(daughter.volume, cells.detector_.solid_of(daughter), frame.then(placed));
        path.pop_back();
      }
    }
  }

  void add(std::uint32_t volume, Vec3 centre) {
    labels.volumes.push_back(logical.numbers[volume]);
    labels.centres.insert(labels.centres.end(), {centre.x, centre.y, centre.z});
    labels.copy_numbers.insert(labels.copy_numbers.end(), path.begin(), path.end());
    labels.copy_numbers.resize(labels.volumes.size() * labels.depth, -1);
  }
};

Cells::Cells(Detector const& detector, std::vector<std::uint32_t> const& volumes)
    : detector_(detector), chosen_(detector.volumes.size()) {
  for (std::uint32_t const volume : volumes) chosen_[volume] = true;
  std::vector<std::size_t> depths;
  for (Volume const& volume : detector.volumes) {
    double count = chosen_[within_.size()] ? 1 : 0;
    std::size_t depth = 0;
    for (Daughter const& daughter : volume.daughters) {
      count += volume.copies_of_each_daughter() * within_[daughter.volume];
      if (within_[daughter.volume] > 0) depth = max(depth, depths[daughter.volume] + 1);
    }
    within_.push_back(count);
    depths.push_back(depth);
  }
  depth_ = depths.back();
}

std::vector<CellOffset> Cells::offsets(Hierarchy const& hierarchy) const {
  std::vector<CellOffset> by_placement(hierarchy.placements.size);
  for (std::uint32_t i = 0; i < within_.size(); ++i) {
    std::uint32_t placement = hierarchy.volumes[i].first_placement;
    std::uint32_t before = chosen_[i] ? 1 : 0;
    for (Daughter const& daughter : detector_.volumes[i].daughters) {
      auto const count = static_cast<std::uint32_t>(within_[daughter.volume]);
      by_placement[placement++] = {before, count};
      before += count;
    }
  }
  return by_placement;
}

CellLabels Cells::labels(std::vector<bool> const& kept) const {
  std::size_t const count = std::count(kept.begin(), kept.end(), true);
  Walk walk{*this, kept};
  walk.labels.depth = depth_;
  walk.labels.volumes.reserve(count);
  walk.labels.centres.reserve(3 * count);
  walk.labels.copy_numbers.reserve(depth_ * count);
  walk.visit(within_.size() - 1, detector_.volumes.back().solid, {});
  return std::move(walk.labels);
}

}  // namespace fluence::transport
