#include "transport/offload/harvest.hpp"

#include <algorithm>
#include <cmath>
#include <tuple>

namespace fluence::transport::offload {
namespace {

double value_of(Uint128 units) { return static_cast<double>(units) * FixedSum::unit; }

double value_of(FixedSum const& sum) { return value_of(units_of(sum)); }

/// These three order even tracks that a caller has given the same key.
auto rank_of(Point const& point) {
  return std::tie(point.time, point.energy, point.position.x, point.position.y, point.position.z,
                  point.direction.x, point.direction.y, point.direction.z);
}

auto rank_of(Handover const& track) {
  return std::tuple(track.ancestor, track.key, track.species, rank_of(track.point));
}

auto rank_of(SensitiveStep const& step) {
  return std::tuple(step.species, rank_of(step.pre), rank_of(step.post), step.deposit);
}

/// Steps are large, so these are sorted instead.
struct StepLabel {
  Uint128 order;
  SensitiveStep const* step;

  bool operator<(StepLabel const& other) const {
    return order != other.order ? order < other.order : rank_of(*step) < rank_of(*other.step);
  }
};

/// Sorted steps lie all over memory, and each would otherwise be waited for.
void prefetch(SensitiveStep const& step) {
  for (std::size_t offset = 0; offset < sizeof step + 63; offset += 64) {
    __builtin_prefetch(reinterpret_cast<char const*>(&step) + std::min(offset, sizeof step - 1));
  }
}

}  // namespace

Uint128 units_of(double value) { return static_cast<Uint128>(std::rint(value / FixedSum::unit)); }

void Harvest::add(Record const& record) {
  SensitiveStep const& step = record.step;
  if (record.duties.steps) steps_.push_back(step);
  if (record.duties.returns)
    returned_.push_back({step.pre, step.track, step.ancestor, step.species});
  if (record.duties.cells) {
    double const length = step.species == Species::photon ? 0 : step.length;
    add(Cell{{step.path, step.volume}, units_of(step.deposit), units_of(length)});
  }
}

void Harvest::add(std::vector<CellEntry> const& cells) {
  for (CellEntry const& cell : cells) {
    cells_.push_back({cell.key.nav(), units_of(cell.deposit), units_of(cell.length)});
  }
}

void Harvest::add(Cell const& cell) {
  constexpr std::size_t few = 1 << 12;
  cells_.push_back(cell);
  if (cells_.size() > 4 * merged_cells_ + few) merge_cells();
}

void Harvest::merge_cells() {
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

void Harvest::take(Harvest& other) {
  add(other.sums_);
  for (Cell const& cell : other.cells_) add(cell);
  returned_.insert(returned_.end(), other.returned_.begin(), other.returned_.end());
  steps_.swap(other.steps_);
  other.clear();
}

void Harvest::hand_over_steps(std::function<void(SensitiveStep const&)> const& handle) {
  if (handle) {
    std::vector<StepLabel> labels;
    labels.reserve(steps_.size());
    for (SensitiveStep const& step : steps_) {
      labels.push_back(
          {Uint128{step.ancestor} << 96 | Uint128{step.track} << 32 | step.number, &step});
    }
    std::sort(labels.begin(), labels.end());
    for (std::size_t i = 0; i < labels.size(); ++i) {
      prefetch(*labels[std::min(i + 8, labels.size() - 1)].step);
      handle(*labels[i].step);
    }
  }
  steps_.clear();
}

EventResult Harvest::result(Uint128 source) {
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
            [](Handover const& a, Handover const& b) { return rank_of(a) < rank_of(b); });
  return all;
}

void Harvest::clear() {
  sums_ = {};
  cells_.clear();
  merged_cells_ = 0;
  steps_.clear();
  returned_.clear();
}

}  // namespace fluence::transport::offload
