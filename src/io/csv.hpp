#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "core/error.hpp"

namespace fluence::io {

struct CsvColumns {
  std::vector<std::vector<double>> columns;  ///< in the order asked for
  std::vector<int> lines;                    ///< of each row
};

/// A table of numbers under a header, in the forms that docs/input.md lists. It may have millions
/// of rows. Faults throw InputError.
class CsvFile {
 public:
  /// The header is told from a title by its cells, which start with words of `expected`, given
  /// here in lower case.
  CsvFile(std::filesystem::path const& file, std::vector<std::string> const& expected);

  /// The cells of the header, as they are written, and its place.
  std::vector<std::string> const& names() const { return names_; }
  Location const& header() const { return header_; }

  /// Whether the header has a column, named here in lower case, with or without a unit.
  bool has(std::string const& column) const;

  /// The columns with these names, whatever their case.
  CsvColumns read(std::vector<std::string> const& columns) const;

  /// The columns at these positions among the names.
  CsvColumns read_at(std::vector<std::size_t> const& positions) const;

 private:
  std::string text_;
  std::size_t body_ = 0;  ///< where the rows start in it
  char separator_ = ',';
  std::vector<std::string> names_;
  Location header_;
};

/// A user's text as one cell that stays text: quoted if need be, and never a spreadsheet formula.
std::string csv_cell(std::string_view text);

}  // namespace fluence::io
