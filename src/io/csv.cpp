#include "io/csv.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cctype>
#include <charconv>
#include <cmath>

#include "core/error.hpp"
#include "core/text.hpp"

namespace fluence::io {
namespace {

/// The cells of a line, without their quotes.
std::vector<std::string> cells_of(std::string_view line, char separator) {
  std::vector<std::string> cells(1);
  bool quoted = false;
  for (char const letter : line) {
    if (letter == '"') {
      quoted = !quoted;
    } else if (letter == separator && !quoted) {
      cells.emplace_back();
    } else {
      cells.back() += letter;
    }
  }
  for (std::string& cell : cells) cell = std::string(trim(cell));
  return cells;
}

bool is_blank_or_comment(std::string_view line) {
  std::string_view const first = trim(line.substr(0, line.find_first_of(",;\t")));
  // A spreadsheet writes a failed cell as #N/A, #REF! and the like: that is a row, and a bad one.
  bool const failed_cell = first == "#N/A" || (first.find(' ') == std::string_view::npos &&
                                               (first.ends_with('!') || first.ends_with('?')));
  return line.find_first_not_of(" \t,;") == std::string_view::npos ||
         (first.starts_with('#') && !failed_cell);
}

/// Where the wanted columns are.
struct Header {
  char separator = ',';
  std::size_t width = 0;
  std::vector<std::size_t> positions;
};

char separator_of(std::string_view header) {
  std::size_t const first = header.find_first_of(",;\t");
  return first == std::string_view::npos ? ',' : header[first];
}

std::vector<std::string> names_in(std::string_view header) {
  std::string lower(header);
  for (char& letter : lower) letter = std::tolower(static_cast<unsigned char>(letter));
  return cells_of(lower, separator_of(header));
}

/// Removes the first line from `rest`, and returns it.
std::string_view take_line(std::string_view& rest) {
  std::string_view const line = rest.substr(0, rest.find_first_of("\r\n"));
  rest.remove_prefix(line.size());
  rest.remove_prefix(std::min<std::size_t>(rest.starts_with("\r\n") ? 2 : 1, rest.size()));
  return line;
}

Header read_header(std::string_view line, std::vector<std::string> const& columns,
                   Location const& where) {
  Header header;
  header.separator = separator_of(line);
  std::vector<std::string> const names = names_in(line);
  header.width = names.size();
  for (std::string const& column : columns) {
    auto const count = std::count(names.begin(), names.end(), column);
    if (count != 1) {
      throw InputError(
          where,
          fmt::format("the header has {} column '{}'", count == 0 ? "no" : "more than one", column),
          fmt::format("start the file with the line {}", fmt::join(columns, ",")));
    }
    header.positions.push_back(std::find(names.begin(), names.end(), column) - names.begin());
  }
  return header;
}

CsvRow read_row(std::string_view line, Header const& header, Location const& where) {
  std::vector<std::string> const cells = cells_of(line, header.separator);
  if (cells.size() != header.width) {
    throw InputError(
        where, fmt::format("this row has {} cells, and the header {}", cells.size(), header.width),
        "give every column a value");
  }
  CsvRow row{where.line, {}};
  for (std::size_t const position : header.positions) {
    auto const value = parse_number(cells[position]);
    if (!value) {
      throw InputError(where, fmt::format("'{}' is not a finite number", cells[position]),
                       "write numbers like -1.5 or 2e-3");
    }
    row.values.push_back(*value);
  }
  return row;
}

/// Removes the first line from `rest` if it is just a finite number for each of `cells`. This is
/// many times faster than `read_row`, which is left with the unusual and the faulty lines.
bool take_plain_row(std::string_view& rest, char separator, std::vector<double>& cells) {
  char const* next = rest.data();
  char const* const end = next + rest.size();
  for (double& cell : cells) {
    while (next != end && *next == ' ') ++next;
    auto const [stop, status] = std::from_chars(next, end, cell);
    if (status != std::errc{} || !std::isfinite(cell)) return false;
    next = stop;
    if (next != end && *next == '\r' && &cell == &cells.back()) ++next;
    if (next == end || *next++ != (&cell == &cells.back() ? '\n' : separator)) return false;
  }
  rest.remove_prefix(next - rest.data());
  return true;
}

}  // namespace

std::vector<CsvRow> read_csv_columns(std::filesystem::path const& file,
                                     std::vector<std::string> const& columns) {
  std::string const text = read_file(file);
  Location where{file.string()};
  std::optional<Header> header;
  std::vector<CsvRow> rows;
  for (std::string_view rest = text; !rest.empty();) {
    std::string_view const line = take_line(rest);
    ++where.line;
    if (is_blank_or_comment(line)) continue;
    if (header) {
      rows.push_back(read_row(line, *header, where));
    } else {
      header = read_header(line, columns, where);
    }
  }
  if (!header) {
    throw InputError({file.string()}, "the file is empty",
                     fmt::format("start it with the line {}", fmt::join(columns, ",")));
  }
  return rows;
}

bool has_csv_column(std::filesystem::path const& file, std::string const& column) {
  std::string const text = read_file(file);
  for (std::string_view rest = text; !rest.empty();) {
    std::string_view const line = take_line(rest);
    if (is_blank_or_comment(line)) continue;
    std::vector<std::string> const names = names_in(line);
    return std::find(names.begin(), names.end(), column) != names.end();
  }
  return false;
}

CsvFile::CsvFile(std::filesystem::path const& file)
    : text_(read_file(file)), header_{file.string()} {
  for (std::string_view rest = text_; !rest.empty();) {
    std::string_view const line = take_line(rest);
    ++header_.line;
    if (is_blank_or_comment(line)) continue;
    separator_ = separator_of(line);
    names_ = cells_of(line, separator_);
    body_ = text_.size() - rest.size();
    return;
  }
  throw InputError({file.string()}, "the file is empty", "start it with the names of its columns");
}

CsvColumns CsvFile::read(std::vector<std::size_t> const& positions) const {
  Header const header{separator_, names_.size(), positions};
  Location where = header_;
  CsvColumns table{std::vector<std::vector<double>>(positions.size()), {}};
  std::vector<double> cells(names_.size());
  for (std::string_view rest = std::string_view(text_).substr(body_); !rest.empty();) {
    ++where.line;
    if (!take_plain_row(rest, separator_, cells)) {
      std::string_view const line = take_line(rest);
      if (is_blank_or_comment(line)) continue;
      CsvRow const row = read_row(line, header, where);
      for (std::size_t i = 0; i < positions.size(); ++i) cells[positions[i]] = row.values[i];
    }
    for (std::size_t i = 0; i < positions.size(); ++i) {
      table.columns[i].push_back(cells[positions[i]]);
    }
    table.lines.push_back(where.line);
  }
  return table;
}

std::string csv_cell(std::string_view text) {
  std::string cell = fmt::format("{}{}", text.find_first_of("=+-@\t\r") == 0 ? "'" : "", text);
  if (text.find_first_of(",\"\r\n") == std::string_view::npos) return cell;
  std::string quoted = "\"";
  for (char const letter : cell) quoted.append(letter == '"' ? 2 : 1, letter);
  return quoted + '"';
}

}  // namespace fluence::io
