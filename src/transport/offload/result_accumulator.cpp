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

auto sort_key(Handover const& track) {
  return std::tuple(track.ancestor, track.key, track.species, sort_key(track.point));
}

auto sort_key(SensitiveStep const& step) {
  return std::tuple(step.species, sort_key(step.pre), sort_key(step.post), step.deposit);
}

/// A step's place in the order, and its address. Steps are large, so these are sorted instead.
struct SortedStep {
  Uint128 order;
  SensitiveStep const* step;

  bool operator<(SortedStep const& other) const {
    return order != other.order ? order < other.order : sort_key(*step) < sort_key(*other.step);
  }
};

/// In sorted order the steps are scattered in memory, so each would otherwise miss the cache.
void prefetch(SensitiveStep const& step) {
  for (std::size_t offset = 0; offset < sizeof step + 63; offset += 64) {
    __builtin_prefetch(reinterpret_cast<char const*>(&step) + std::min(offset, sizeof step - 1));
  }
}

}  // namespace

Uint128 units_of(double value) { return static_cast<Uint128>(std::rint(value / FixedSum::unit)); }

void ResultAccumulator::add(Record const& record) {
  SensitiveStep const& step = record.step;
  if (record.readout.steps) steps_.push_back(step);
  if (record.readout.returns)
    returned_.push_back({step.pre, step.track, step.ancestor, step.species});
  if (record.readout.cells) {
    double const length = step.species == Species::photon ? 0 : step.length;
    add(Cell{{step.path, step.volume}, units_of(step.deposit), units_of(length)});
  }
}

void ResultAccumulator::add(std::vector<CellEntry> const& cells) {
  for (CellEntry const& cell : cells) {
    cells_.push_back({cell.key.nav(), units_of(cell.deposit), units_of(cell.length)});
  }
}

void ResultAccumulator::add(Cell const& cell) {
  constexpr std::size_t few = 1 << 12;
  cells_.push_back(cell);
  if (cells_.size() > 4 * merged_cells_ + few) merge_cells();
}

void ResultAccumulator::merge_cells() {
  std::ranges::sort(cells_, {}, [](Cell const& cell) { return cell.nav.path; });
  merged_cells_ = 0;
  for (Cell const& cell : cells_) {
    if (merged_cells_ > 0 && cells_[merged_cells_ - 1].nav.is(cell.nav)) {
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
  steps_.swap(other.steps_);
  other.clear();
}

void ResultAccumulator::drain_steps(std::function<void(SensitiveStep const&)> const& handle) {
  if (handle) {
    std::vector<SortedStep> sorted;
    sorted.reserve(steps_.size());
    for (SensitiveStep const& step : steps_) {
      sorted.push_back(
          {Uint128{step.ancestor} << 96 | Uint128{step.track} << 32 | step.number, &step});
    }
    std::sort(sorted.begin(), sorted.end());
    for (std::size_t i = 0; i < sorted.size(); ++i) {
      prefetch(*sorted[std::min(i + 8, sorted.size() - 1)].step);
      handle(*sorted[i].step);
    }
  }
  steps_.clear();
}

EventResult ResultAccumulator::result(Uint128 source) {
  EventResult all;
  all.energy = {value_of(source), value_of(sums_.deposited), value_of(sums_.escaped),
                value_of(sums_.killed), value_of(sums_.returned)};
  all.killed_tracks = sums_.killed_tracks;
  merge_cells();
  all.cells.reserve(cells_.size());
  for (auto const& [nav, deposit, length] : cells_) {
    all.cells.push_back({nav.path, nav.volume, value_of(deposit), value_of(length)});
  }
  all.returned = std::move(returned_);
  std::sort(all.returned.begin(), all.returned.end(),
            [](Handover const& a, Handover const& b) { return sort_key(a) < sort_key(b); });
  return all;
}

void ResultAccumulator::clear() {
  sums_ = {};
  cells_.clear();
  merged_cells_ = 0;
  steps_.clear();
  returned_.clear();
}

}  // namespace fluence::transport::offload
