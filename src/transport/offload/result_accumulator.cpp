#include "transport/offload/result_accumulator.hpp"

#include <algorithm>
#include <cmath>
#include <tuple>

namespace fluence::transport::offload {
namespace {

double value_of(Uint128 units) { return static_cast<double>(units) * FixedSum::unit; }

double value_of(FixedSum const& sum) { return value_of(units_of(sum)); }

/// These keys give a fixed order even to tracks that the caller gave the same Handover::key.
auto sort_key(Point const& point) {
  return std::tie(point.time, point.energy, point.position.x, point.position.y, point.position.z,
                  point.direction.x, point.direction.y, point.direction.z);
}

auto sort_key(ReturnedTrack const& track) {
  return std::tuple(track.ancestor, track.key, track.end.species, sort_key(track.end.point));
}

}  // namespace

Uint128 units_of(double value) { return static_cast<Uint128>(std::rint(value / FixedSum::unit)); }

void ResultAccumulator::add(StagedRecord const& staged) {
  Record const& record = staged.record;
  if (record.kind == Record::Kind::cell) {
    add(Cell{{record.path, record.number},
             record.weight,
             units_of(record.deposit),
             units_of(record.length)});
  } else {
    returned_.push_back({record, std::uint64_t{staged.track} << 32 | staged.rank, staged.index});
  }
}

void ResultAccumulator::add(std::vector<CellEntry> const& cells) {
  for (CellEntry const& cell : cells) {
    cells_.push_back({cell.key.nav(), 1, units_of(cell.deposit), units_of(cell.length)});
  }
}

void ResultAccumulator::add(Cell const& cell) {
  constexpr std::size_t few = 1 << 12;
  cells_.push_back(cell);
  if (cells_.size() > 4 * merged_cells_ + few) merge_cells();
}

void ResultAccumulator::merge_cells() {
  auto const key = [](Cell const& cell) { return std::pair(cell.nav.path, cell.weight); };
  std::ranges::sort(cells_, {}, key);
  merged_cells_ = 0;
  for (Cell const& cell : cells_) {
    if (merged_cells_ > 0 && key(cells_[merged_cells_ - 1]) == key(cell)) {
      cells_[merged_cells_ - 1].deposit += cell.deposit;
      cells_[merged_cells_ - 1].length += cell.length;
    } else {
      cells_[merged_cells_++] = cell;
    }
  }
  cells_.resize(merged_cells_);
}

void ResultAccumulator::take(ResultAccumulator& other) {
  add(other.sums_);
  for (Cell const& cell : other.cells_) add(cell);
  returned_.insert(returned_.end(), other.returned_.begin(), other.returned_.end());
  other.clear();
}

EventResult ResultAccumulator::result(Uint128 source) {
  EventResult all;
  all.energy = {value_of(source), value_of(sums_.deposited), value_of(sums_.escaped),
                value_of(sums_.killed), value_of(sums_.returned)};
  all.killed_tracks = sums_.killed_tracks;
  merge_cells();
  all.cells.reserve(cells_.size());
  for (auto const& [nav, weight, deposit, length] : cells_) {
    all.cells.push_back({nav.path, nav.volume, weight, value_of(deposit), value_of(length)});
  }
  all.returned = std::move(returned_);
  std::sort(
      all.returned.begin(), all.returned.end(),
      [](ReturnedTrack const& a, ReturnedTrack const& b) { return sort_key(a) < sort_key(b); });
  return all;
}

void ResultAccumulator::clear() {
  log = {};
  sums_ = {};
  cells_.clear();
  merged_cells_ = 0;
  returned_.clear();
}

}  // namespace fluence::transport::offload
