#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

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

/// A user's text as one cell that stays text: quoted if need be, and never a spreadsheet formula.
std::string csv_cell(std::string_view text);

}  // namespace fluence::io
