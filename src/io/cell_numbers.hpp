#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "core/error.hpp"

namespace fluence::io {

/// What a cell of a table says, without quotes and with plain blanks and minus signs.
std::string cell_content(std::string_view cell);

/// The number in a cell, whichever its decimal mark. 1,500 comes out as 1.5.
std::optional<double> number_with_any_mark(std::string_view cell);

/// Reads the numbers of one table. A cell such as 1.500 or 1,500 may have decimals or thousands,
/// and the others tell which.
class CellNumbers {
 public:
  explicit CellNumbers(char separator) : separator_(separator) {}

  /// Whether the rows must be surveyed first. Otherwise a point is decimal, and there are no
  /// commas.
  bool needs_survey(std::string_view rows) const;

  /// Notes what a cell shows. One that will not be read may remove a doubt, but raises none.
  void survey(std::string_view cell, bool will_be_read, Location const& where);

  /// Throws InputError for what is no number, or may be either of two.
  double read(std::string_view cell, Location const& where) const;

 private:
  char separator_;
  char decimal_mark_ = 0;       ///< 0 until a cell shows it
  bool has_thousands_ = false;  ///< whether a cell shows the other mark to be in use for those
  bool has_point_elsewhere_ = false;
  bool has_point_in_doubt_ = false;
  bool has_comma_in_doubt_ = false;
};

}  // namespace fluence::io
