#include "io/csv.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <limits>

#include "core/text.hpp"
#include "core/text_file.hpp"
#include "io/cell_numbers.hpp"

namespace fluence::io {
namespace {

using Cells = std::vector<std::string_view>;

constexpr std::size_t longest_line = 1 << 20;
constexpr int most_title_lines = 100;

bool is_blank(std::string_view line) { return line.find_first_not_of(" \t,;\"") == line.npos; }

/// As CST draws below its header.
bool is_rule(std::string_view line) {
  return line.find_first_not_of(" \t-=") == line.npos &&
         (line.find("---") != line.npos || line.find("===") != line.npos);
}

bool is_comment(std::string_view line, char separator) {
  std::size_t const start = line.find_first_not_of(separator == '\t' ? " " : " \t");
  if (start == line.npos || (line[start] != '#' && line[start] != '%')) return false;
  if (line[start] == '%') return true;
  // A spreadsheet writes a failed cell as #N/A, #REF! and the like: that is a row, and a bad one.
  std::string_view const first =
      trim(line.substr(start, line.find_first_of(",;\t", start) - start));
  bool const is_failed_cell = first == "#N/A" || (first.find(' ') == first.npos &&
                                                  (first.ends_with('!') || first.ends_with('?')));
  return !is_failed_cell;
}

/// Fills `cells`, which keep their quotes. The separator ' ' stands for any run of blanks.
void split_cells(std::string_view line, char separator, Cells& cells) {
  cells.clear();
  bool quoted = false;
  std::size_t start = 0;
  for (std::size_t at = 0; at <= line.size(); ++at) {
    if (at < line.size()) {
      if (line[at] == '"') quoted = !quoted;
      if (quoted || (line[at] != separator && (separator != ' ' || line[at] != '\t'))) continue;
    }
    if (separator != ' ' || at > start) cells.push_back(line.substr(start, at - start));
    start = at + 1;
  }
}

/// "z" from "Z [mm]".
std::string first_word(std::string const& name) {
  std::string const lower = lower_case(name);
  return lower.substr(0, lower.find_first_not_of("abcdefghijklmnopqrstuvwxyz"));
}

bool is_number(std::string_view cell) { return number_with_any_mark(cell).has_value(); }

/// A line that may be the header.
struct HeaderLine {
  char separator = ',';
  std::vector<std::string> names;
  std::ptrdiff_t matches = -1;  ///< how many of the expected words start a name

  /// Parts a line in the way that gives the most matches.
  static HeaderLine best_of(std::string_view line, std::vector<std::string> const& expected) {
    HeaderLine best;
    for (char const separator : {',', ';', '\t', ' '}) {
      if (separator == ' ' && line.find_first_of(",;") != line.npos) continue;
      HeaderLine header{separator, names_in(line, separator)};
      if (header.names.size() < 2 && !best.names.empty()) continue;
      header.matches = std::ranges::count_if(expected, [&](std::string const& word) {
        return std::ranges::count(header.names, word, first_word) > 0;
      });
      if (header.matches > best.matches || best.names.size() < 2) best = std::move(header);
    }
    return best;
  }

  static std::vector<std::string> names_in(std::string_view line, char separator) {
    Cells cells;
    split_cells(line, separator, cells);
    std::vector<std::string> names;
    for (std::string_view const cell : cells) {
      // Between blanks, "Bx (T) @ I=5" is one name.
      bool const continues = separator == ' ' && !names.empty() &&
                             (cell.find_first_of("[(@") == 0 ||
                              (names.back().find('@') != cell.npos &&
                               (cell.find('=') != cell.npos || cell.ends_with(':'))));
      if (continues) {
        names.back().append(" ").append(cell_content(cell));
      } else {
        names.push_back(cell_content(cell));
      }
    }
    return names;
  }

  /// Whether a line has enough cells and numbers to be a row under this header.
  bool heads(std::string_view line) const {
    std::vector<std::string> const cells = names_in(line, separator);
    return std::ssize(cells) >= std::ssize(names) - std::ranges::count(names, "") &&
           std::ranges::count_if(cells, is_number) >= matches;
  }
};

/// A row reaches the last column that has a name, and has nothing beyond the header.
void check_width(Cells const& cells, std::vector<Heading> const& names, Location const& where) {
  std::size_t const common = std::min(cells.size(), names.size());
  if (std::all_of(cells.begin() + common, cells.end(), is_blank) &&
      std::ranges::all_of(names.begin() + common, names.end(), is_blank, &Heading::text)) {
    return;
  }
  throw InputError(
      where, fmt::format("this row has {} cells, and the header {}", cells.size(), names.size()),
      cells.size() < names.size() ? "give every column a value, and keep each row on one line"
                                  : "name every column, and write decimals with a point");
}

}  // namespace

std::string_view Lines::take() {
  std::string_view const line = rest.substr(0, rest.find('\n'));
  rest.remove_prefix(std::min(line.size() + 1, rest.size()));
  ++where.line;
  if (line.size() > longest_line) {
    throw InputError(where, "this line is longer than 1 MiB", "put each row on a line of its own");
  }
  return line;
}

CsvHeader find_csv_header(std::string_view text, std::string const& file,
                          std::vector<std::string> const& expected) {
  // The header is the last line before the rows that has two of the expected words. It may be a
  // comment, as NumPy writes it, if no other line will do. Failing both, the likeliest
  // line is taken, for the caller to refuse.
  enum class Claim { none, weak, comment, line };
  Claim held = Claim::none;
  HeaderLine header;
  std::vector<std::pair<int, std::string_view>> titles;
  Lines after_header;
  for (Lines lines{text, {file}}; !lines.rest.empty() && titles.size() <= most_title_lines;) {
    std::string_view line = lines.take();
    if (is_blank(line)) continue;
    bool const commented = is_comment(line, header.separator);
    if (!commented && held >= Claim::comment && header.heads(line)) break;
    if (!commented) titles.emplace_back(lines.where.line, line);
    if (commented) line.remove_prefix(line.find_first_of("#%") + 1);
    HeaderLine candidate = HeaderLine::best_of(line, expected);
    Claim claim = commented ? Claim::comment : Claim::line;
    if (candidate.matches < 2) claim = commented ? Claim::none : Claim::weak;
    if (claim == Claim::none || claim < held) continue;
    if (held == Claim::weak && candidate.matches <= header.matches) continue;
    held = claim;
    header = std::move(candidate);
    after_header = lines;
  }
  if (held == Claim::none) {
    throw InputError({file}, "the file is empty", "start it with the names of its columns");
  }
  for (auto const& [number, line] : titles) {
    if (number >= after_header.where.line || !header.heads(line)) continue;
    throw InputError(
        {file, number},
        fmt::format("this row stands above the header, on line {}", after_header.where.line),
        "move it below, or start it with # if it is no row");
  }
  return {std::move(header.names), header.separator, after_header.where,
          text.size() - after_header.rest.size()};
}

CsvFile::CsvFile(std::filesystem::path const& file, std::vector<std::string> const& expected)
    : text_(read_text(file)), expected_(expected) {
  take_header(find_csv_header(text_, file.string(), expected));
}

CsvFile::CsvFile(std::string text, CsvHeader const& header) : text_(std::move(text)) {
  take_header(header);
}

void CsvFile::take_header(CsvHeader const& header) {
  body_ = header.size;
  lines_above_ = header.where.line;
  separator_ = header.separator;
  header_ = header.where;
  for (std::string const& name : header.names) headings_.push_back(parse_heading(name));
  if (has("unit") || has("units")) {
    throw InputError(header_, "the table has a column of units",
                     "give each column one unit, in its heading");
  }

  // The units may have a line of their own, which may be a comment.
  Lines lines{std::string_view(text_).substr(body_), header_};
  std::string_view line;
  while (is_blank(line) && !lines.rest.empty()) line = lines.take();
  bool const commented = is_comment(line, separator_);
  if (commented) line.remove_prefix(line.find_first_of("#%") + 1);
  Cells cells;
  split_cells(line, separator_, cells);
  std::vector<std::string> units;
  for (std::string_view const cell : cells) {
    std::string const content = cell_content(cell);
    units.push_back(content.find_first_of("[(") == 0 ? parse_heading(content).unit : content);
  }
  auto const marks_unit = [](std::string const& unit) { return unit == "-" || is_unit(unit); };
  if (std::ranges::none_of(units, marks_unit) || std::ranges::any_of(cells, is_number)) return;
  auto const is_remark = [](std::string const& unit) { return unit.size() > 1 && !is_unit(unit); };
  if (commented && (cells.size() != headings_.size() || std::ranges::any_of(units, is_remark)))
    return;
  check_width(cells, headings_, lines.where);
  for (std::size_t i = 0; i < std::min(units.size(), headings_.size()); ++i) {
    if (units[i].empty() || units[i] == "-" || units[i] == headings_[i].unit) continue;
    Heading& heading = headings_[i];
    heading = {fmt::format("{} [{}]", heading.text, units[i]),
               heading.unit.empty() ? heading.name : heading.text, units[i]};
  }
  body_ = text_.size() - lines.rest.size();
  lines_above_ = lines.where.line;
}

bool CsvFile::has(std::string const& column) const {
  return std::ranges::any_of(headings_,
                             [&](Heading const& each) { return same_word(each.name, column); });
}

std::size_t CsvFile::position_of(std::string const& column) const {
  auto const is_it = [&](Heading const& each) { return same_word(each.name, column); };
  if (std::ranges::count_if(headings_, is_it) > 1) {
    throw InputError(header_, fmt::format("the header has more than one column '{}'", column),
                     "rename or remove the others");
  }
  if (has(column)) return std::ranges::find_if(headings_, is_it) - headings_.begin();
  auto const like = std::ranges::find_if(headings_, [&](Heading const& each) {
    return first_word(each.name) == column ||
           (column.size() > 2 && !suggest(each.name, {column}, "").empty());
  });
  throw InputError(header_, fmt::format("the header has no column '{}'", column),
                   like == headings_.end()
                       ? fmt::format("head the columns {}", fmt::join(expected_, ","))
                       : fmt::format("is '{}' meant for it? Then rename it", like->text));
}

std::optional<double> CsvFile::unit(std::string const& column, Dimension dimension,
                                    std::string_view wanted) const {
  Heading const& given = heading(column);
  if (given.unit.empty()) return std::nullopt;
  if (std::optional const size = find_unit(given.unit, dimension, wanted)) return size;
  throw InputError(header_, fmt::format("'{}' cannot be in '{}'", given.name, given.unit),
                   fmt::format("use one of {}", unit_names(dimension)));
}

CsvColumns CsvFile::read(std::vector<std::string> const& columns) const {
  std::vector<std::size_t> positions;
  positions.reserve(columns.size());
  for (std::string const& column : columns) {
    positions.push_back(position_of(column));
  }
  return read_at(positions);
}

template <class Visit>
void CsvFile::for_each_row(Visit visit) const {
  Cells cells;
  for (Lines lines{std::string_view(text_).substr(body_), {header_.file, lines_above_}};
       !lines.rest.empty();) {
    std::string_view const line = lines.take();
    if (is_blank(line) || is_rule(line) || is_comment(line, separator_)) continue;
    split_cells(line, separator_, cells);
    check_width(cells, headings_, lines.where);
    visit(cells, lines.where);
  }
}

CsvColumns CsvFile::read_at(std::vector<std::size_t> const& positions, bool allows_nan) const {
  CellNumbers numbers(separator_);
  if (numbers.needs_survey(std::string_view(text_).substr(body_))) {
    for_each_row([&](Cells const& cells, Location const& where) {
      for (std::size_t i = 0; i < cells.size(); ++i)
        numbers.survey(cells[i], std::ranges::count(positions, i) > 0, where);
    });
  }
  CsvColumns table{std::vector<std::vector<double>>(positions.size()), {}};
  for_each_row([&](Cells const& cells, Location const& where) {
    for (std::size_t i = 0; i < positions.size(); ++i) {
      std::string_view const cell = cells[positions[i]];
      bool const is_nan = allows_nan && same_word(trim(cell), "nan");
      table.columns[i].push_back(is_nan ? std::numeric_limits<double>::quiet_NaN()
                                        : numbers.read(cell, where));
    }
    table.lines.push_back(where.line);
  });
  return table;
}

std::optional<int> CsvFile::first_nonzero(std::size_t position) const {
  std::optional<int> line;
  for_each_row([&](Cells const& cells, Location const& where) {
    if (line || position >= cells.size()) return;
    if (number_with_any_mark(cells[position]).value_or(0) != 0) line = where.line;
  });
  return line;
}

std::string csv_cell(std::string_view text) {
  std::string cell = fmt::format("{}{}", text.find_first_of("=+-@\t\r") == 0 ? "'" : "", text);
  if (text.find_first_of(",\"\r\n") == std::string_view::npos) return cell;
  std::string quoted = "\"";
  for (char const letter : cell) quoted.append(letter == '"' ? 2 : 1, letter);
  return quoted + '"';
}

}  // namespace fluence::io
