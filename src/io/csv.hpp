#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "core/error.hpp"

namespace fluence::io {

struct CsvRow {
  int line = 0;
  std::vector<double> values;  ///< in the order asked for
};

/// Reads columns of numbers by the names in the header, whatever their order and case. Commas,
/// semicolons or tabs part the cells; blank lines and those starting with # are skipped.
/// Throws InputError.
std::vector<CsvRow> read_csv_columns(std::filesystem::path const& file,
                                     std::vector<std::string> const& columns);

/// Whether the header has a column, named here in lower case.
bool has_csv_column(std::filesystem::path const& file, std::string const& column);

struct CsvColumns {
  std::vector<std::vector<double>> columns;  ///< in the order asked for
  std::vector<int> lines;                    ///< of each row
};

/// A CSV file of the same form that may have millions of rows, and whose header is for the caller
/// to interpret. Faults throw InputError.
class CsvFile {
 public:
  explicit CsvFile(std::filesystem::path const& file);

  /// The cells of the header, as they are written, and its place.
  std::vector<std::string> const& names() const { return names_; }
  Location const& header() const { return header_; }

  /// The columns at these positions among the names.
  CsvColumns read(std::vector<std::size_t> const& positions) const;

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
