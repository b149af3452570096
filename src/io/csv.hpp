#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/error.hpp"
#include "io/heading.hpp"
#include "io/quantity.hpp"

namespace fluence::io {

/// Goes through the lines of a text.
struct Lines {
  std::string_view rest;
  Location where;  ///< of the line last taken

  /// Throws InputError for one over 1 MiB.
  std::string_view take();
};

/// What the header of a table says, and where it ends.
struct CsvHeader {
  std::vector<std::string> names;
  char separator = ',';  ///< ' ' stands for any run of blanks
  Location where;
  std::size_t size = 0;  ///< of the text, up to the end of that line
};

struct CsvColumns {
  std::vector<std::vector<double>> columns;  ///< in the order asked for
  std::vector<int> lines;                    ///< of each row
};

/// Finds the header in a file's text. It is told from a title by its cells, which start with words
/// of `expected`, given here in lower case. Throws InputError.
CsvHeader find_csv_header(std::string_view text, std::string const& file,
                          std::vector<std::string> const& expected);

/// A table of numbers under a header, in the forms that docs/input.md lists. It may have millions
/// of rows. Columns are named here in lower case and without their units. Faults throw InputError.
class CsvFile {
 public:
  CsvFile(std::filesystem::path const& file, std::vector<std::string> const& expected);
  CsvFile(std::string text, CsvHeader const& header);

  std::vector<Heading> const& headings() const { return headings_; }
  Location const& header() const { return header_; }

  bool has(std::string const& column) const;
  Heading const& heading(std::string const& column) const { return headings_[position_of(column)]; }

  /// The size of the unit that the header gives a column, if it gives one.
  std::optional<double> unit(std::string const& column, Dimension dimension,
                             std::string_view wanted = {}) const;

  /// The numbers as they are written: the caller applies each `unit`.
  CsvColumns read(std::vector<std::string> const& columns) const;

  /// The same, by position among the headings. `allows_nan` lets a cell say NaN.
  CsvColumns read_at(std::vector<std::size_t> const& positions, bool allows_nan = false) const;

  /// The first line on which a column holds a number other than zero.
  std::optional<int> first_nonzero(std::size_t position) const;

 private:
  void take_header(CsvHeader const& header);
  std::size_t position_of(std::string const& column) const;

  template <class Visit>
  void for_each_row(Visit visit) const;

  std::string text_;
  std::vector<std::string> expected_;
  std::size_t body_ = 0;  ///< where the rows start in it
  int lines_above_ = 0;
  char separator_ = ',';
  std::vector<Heading> headings_;
  Location header_;
};

/// A user's text as one cell that stays text: quoted if need be, and never a spreadsheet formula.
std::string csv_cell(std::string_view text);

}  // namespace fluence::io
