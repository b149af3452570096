#include "io/cell_numbers.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "core/text.hpp"

namespace fluence::io {
namespace {

constexpr std::string_view decimal_digits = "0123456789";

char other_mark(char mark) { return mark == '.' ? ',' : '.'; }

/// Whether a whole number is in groups of three, as 12,345,678 is.
bool is_in_thousands(std::string_view whole, char mark) {
  if (whole.find_first_of("+-") == 0) whole.remove_prefix(1);
  if (whole.size() < 5 || whole.size() % 4 == 0 || whole[0] == '0') return false;
  for (std::size_t i = 0; i < whole.size(); ++i) {
    bool const parts_groups = (whole.size() - i) % 4 == 0;
    if (parts_groups ? whole[i] != mark : decimal_digits.find(whole[i]) == whole.npos) return false;
  }
  return true;
}

/// The number that a text is if `decimal` is its decimal mark.
std::optional<double> number_with(char decimal, std::string_view text) {
  std::string_view const whole = text.substr(0, text.find(decimal));
  std::string plain(text);
  for (char const mark : {other_mark(decimal), ' ', '\''}) {
    if (!is_in_thousands(whole, mark)) continue;
    plain = whole;
    std::erase(plain, mark);
    plain += text.substr(whole.size());
  }
  if (plain.find(other_mark(decimal)) != plain.npos || plain.ends_with(',')) return std::nullopt;
  std::ranges::replace(plain, ',', '.');
  return parse_number(plain);
}

[[noreturn]] void refuse_mixture(std::string_view content, Location const& where) {
  throw InputError(where,
                   fmt::format("with '{}', the numbers have both points and commas", content),
                   "use one decimal mark throughout, and none for thousands");
}

}  // namespace

std::string cell_content(std::string_view cell) {
  std::string content = with_plain_signs(cell);
  std::erase(content, '"');
  return std::string(trim(content));
}

std::optional<double> number_with_any_mark(std::string_view cell) {
  std::string const content = cell_content(cell);
  std::optional const number = number_with(',', content);
  return number ? number : number_with('.', content);
}

bool CellNumbers::needs_survey(std::string_view rows) const {
  return separator_ == ';' || rows.find(separator_ == ',' ? '"' : ',') != rows.npos;
}

void CellNumbers::survey(std::string_view cell, bool will_be_read, Location const& where) {
  // Most cells can add nothing once the mark is known.
  if (decimal_mark_ != 0 && cell.find(other_mark(decimal_mark_)) == cell.npos) return;
  std::string const content = cell_content(cell);
  std::optional const with_point = number_with('.', content);
  std::optional const with_comma = number_with(',', content);
  if (with_point == with_comma) return;
  if (!will_be_read) {
    has_point_elsewhere_ = has_point_elsewhere_ || !with_comma;
  } else if (with_point && with_comma) {
    (content.find('.') != content.npos ? has_point_in_doubt_ : has_comma_in_doubt_) = true;
  } else {
    char const mark = with_point ? '.' : ',';
    if (decimal_mark_ == other_mark(mark)) refuse_mixture(content, where);
    decimal_mark_ = mark;
    has_thousands_ = has_thousands_ || content.find(other_mark(mark)) != content.npos;
  }
}

double CellNumbers::read(std::string_view cell, Location const& where) const {
  if (decimal_mark_ == '.' || !(has_point_in_doubt_ || has_comma_in_doubt_)) {
    if (std::optional const plain = parse_number(trim(cell))) return *plain;
  }
  std::string const content = cell_content(cell);
  std::optional const with_point = number_with('.', content);
  std::optional const with_comma = number_with(',', content);
  if (!with_point && !with_comma) {
    throw InputError(where, fmt::format("'{}' is not a finite number", content),
                     "write numbers like -1.5 or 2e-3");
  }
  if (!with_point || !with_comma || with_point == with_comma)
    return with_point ? *with_point : *with_comma;

  char const mark = content.find('.') != content.npos ? '.' : ',';
  auto const [as_decimals, as_thousands] =
      mark == '.' ? std::pair(*with_point, *with_comma) : std::pair(*with_comma, *with_point);
  if (decimal_mark_ == mark) return as_decimals;
  if (has_thousands_) return as_thousands;
  if (decimal_mark_ == 0 && !(has_point_in_doubt_ && has_comma_in_doubt_)) {
    // Semicolons part the cells where the comma is the decimal mark, and the point that of
    // thousands.
    bool const is_usual = (mark == ',') == (separator_ == ';');
    if (is_usual || (mark == '.' && has_point_elsewhere_)) return as_decimals;
  }
  throw InputError(
      where, fmt::format("'{}' may mean {} or {}", content, as_decimals, as_thousands),
      "write the one that is meant, with one decimal mark throughout and none for thousands");
}

}  // namespace fluence::io
