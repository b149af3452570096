#include "transport/merge/cell_rows.hpp"

#include <cmath>
#include <numeric>

namespace fluence::transport {
namespace {

template <class T>
std::span<T const> row_of(io::Dataset const& dataset, std::size_t row) {
  std::size_t const width = dataset.shape.size() > 1 ? dataset.shape[1] : 1;
  return std::span(dataset.as<T>()).subspan(row * width, width);
}

template <class T>
void copy_row(io::Dataset const& from, std::size_t row, io::Dataset& to) {
  for (T const value : row_of<T>(from, row)) to.as<T>().push_back(value);
  ++to.shape[0];
}

template <class T>
io::Dataset emptied(io::Dataset const& dataset) {
  io::Dataset empty{std::vector<T>(), dataset.shape, dataset.units};
  empty.shape[0] = 0;
  return empty;
}

}  // namespace

bool CellRows::Labels::equals(Labels const& other) const {
  return volume.values == other.volume.values && centre.values == other.centre.values &&
         copy_numbers.values == other.copy_numbers.values;
}

std::vector<CellRows::Key> CellRows::Labels::keys() const {
  constexpr double resolution = 0x1p-20;  // cm
  std::vector<Key> all;
  std::map<Key, int> repeats;
  for (std::size_t row = 0; row < size(); ++row) {
    std::span const path = row_of<std::int32_t>(copy_numbers, row);
    Key key{{path.begin(), path.end()}, volume.as<std::int32_t>()[row]};
    for (std::size_t i = 0; i < key.centre.size(); ++i) {
      key.centre.at(i) = std::llround(row_of<double>(centre, row)[i] / resolution);
    }
    int const repeat = repeats[key]++;
    key.repeat = repeat;
    all.push_back(std::move(key));
  }
  return all;
}

CellRows::Labels CellRows::Labels::without_rows() const {
  return {emptied<std::int32_t>(volume), emptied<double>(centre),
          emptied<std::int32_t>(copy_numbers)};
}

void CellRows::Labels::add_row(Labels const& from, std::size_t row) {
  copy_row<std::int32_t>(from.volume, row, volume);
  copy_row<double>(from.centre, row, centre);
  copy_row<std::int32_t>(from.copy_numbers, row, copy_numbers);
}

CellRows::CellRows(std::string group, io::ResultReader const& first)
    : group_(std::move(group)), labels_(read(first)) {}

bool CellRows::is_label(std::string const& leaf) {
  return leaf == "volume" || leaf == "centre" || leaf == "copy_numbers";
}

CellRows::Labels CellRows::read(io::ResultReader const& result) const {
  Labels labels{result.read_as<std::int32_t>(group_ + "volume"),
                result.read_as<double>(group_ + "centre"),
                result.read_as<std::int32_t>(group_ + "copy_numbers")};
  std::vector<std::size_t> const& paths = labels.copy_numbers.shape;
  result.require(labels.volume.shape.size() == 1 &&
                     labels.centre.shape == std::vector<std::size_t>{labels.size(), 3} &&
                     paths.size() == 2 && paths[0] == labels.size(),
                 group_, "does not label each cell once");
  return labels;
}

std::map<CellRows::Key, std::size_t> const& CellRows::index() {
  if (index_.empty()) {
    for (Key& key : labels_.keys()) index_.emplace(std::move(key), index_.size());
  }
  return index_;
}

/// Both lists are in the order of a walk through the detector, which is kept. Neither tells the
/// order of two cells that lie between the same shared ones, so those go by their copy numbers.
void CellRows::include(io::ResultReader const& result) {
  Labels const theirs = read(result);
  result.require(theirs.copy_numbers.has_rows_like(labels_.copy_numbers), group_ + "copy_numbers",
                 "has another shape");
  if (theirs.equals(labels_)) return;
  std::vector<Key> const their_keys = theirs.keys();
  std::map<Key, std::size_t> const& known = index();
  std::vector<Key const*> our_keys(size());
  for (auto const& [key, row] : known) our_keys[row] = &key;
  std::vector<bool> is_shared(size());
  for (Key const& key : their_keys) {
    if (auto const found = known.find(key); found != known.end()) is_shared[found->second] = true;
  }

  Labels all = labels_.without_rows();
  std::size_t ours = 0;
  for (std::size_t row = 0; row < their_keys.size(); ++row) {
    Key const& key = their_keys[row];
    if (auto const found = known.find(key); found != known.end()) {
      while (ours <= found->second) all.add_row(labels_, ours++);
      continue;
    }
    while (ours < size() && !is_shared[ours] && *our_keys[ours] < key) all.add_row(labels_, ours++);
    all.add_row(theirs, row);
  }
  while (ours < size()) all.add_row(labels_, ours++);
  if (all.size() == size()) return;
  labels_ = std::move(all);
  index_.clear();
}

std::vector<std::size_t> CellRows::rows_of(io::ResultReader const& result) {
  Labels const theirs = read(result);
  std::vector<std::size_t> rows;
  if (theirs.equals(labels_)) {
    rows.resize(size());
    std::iota(rows.begin(), rows.end(), 0);
    return rows;
  }
  for (Key const& key : theirs.keys()) {
    auto const found = index().find(key);
    result.require(found != index_.end(), group_, "changed while it was being merged");
    rows.push_back(found->second);
  }
  return rows;
}

void CellRows::move_into(io::Datasets& datasets) && {
  datasets[group_ + "volume"] = std::move(labels_.volume);
  datasets[group_ + "centre"] = std::move(labels_.centre);
  datasets[group_ + "copy_numbers"] = std::move(labels_.copy_numbers);
}

}  // namespace fluence::transport
