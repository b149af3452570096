#pragma once

#include <array>
#include <compare>
#include <map>
#include <string>
#include <vector>

#include "io/result_reader.hpp"

namespace fluence::transport {

/// The cells that one tally lists in any of several results. With `omit_empty` each result lists
/// other cells, so rows are matched by their labels.
class CellRows {
 public:
  /// Takes the cells of the first result. `group` is the tally's path, with a slash at its end.
  CellRows(std::string group, io::ResultReader const& first);

  /// Whether a dataset of the group is one of the labels.
  static bool is_label(std::string const& leaf);

  /// Adds the cells that only this result lists.
  void include(io::ResultReader const& result);

  std::size_t size() const { return labels_.size(); }

  /// The row, among all cells, of each row of a result that was included.
  std::vector<std::size_t> rows_of(io::ResultReader const& result);

  void move_into(io::Datasets& datasets) &&;

 private:
  struct Key {
    std::vector<std::int32_t> copy_numbers;
    std::int32_t volume = 0;
    std::array<std::int64_t, 3> centre{};  ///< rounded, since builds may differ in the last bits
    int repeat = 0;                        ///< counts earlier rows with these same labels

    auto operator<=>(Key const&) const = default;
  };

  struct Labels {
    io::Dataset volume;
    io::Dataset centre;
    io::Dataset copy_numbers;

    std::size_t size() const { return volume.shape[0]; }
    bool equals(Labels const& other) const;
    std::vector<Key> keys() const;
    Labels without_rows() const;
    void add_row(Labels const& from, std::size_t row);
  };

  Labels read(io::ResultReader const& result) const;
  std::map<Key, std::size_t> const& index();

  std::string group_;
  Labels labels_;
  std::map<Key, std::size_t> index_;  ///< of the rows; made only when results differ
};

}  // namespace fluence::transport
