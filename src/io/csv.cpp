#include "io/csv.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <optional>

#include "core/text.hpp"
#include "core/text_file.hpp"

namespace fluence::io {
namespace {

using Cells = std::vector<std::string_view>;

constexpr std::size_t longest_line = 1 << 20;
constexpr int most_title_lines = 100;

/// Removes the first line from `rest`, moves `where` on to it, and returns it.
std::string_view take_line(std::string_view& rest, Location& where) {
  std::string_view const line = rest.substr(0, rest.find('\n'));
  rest.remove_prefix(std::min(line.size() + 1, rest.size()));
  ++where.line;
  if (line.size() > longest_line) {
    throw InputError(where, "this line is longer than 1 MiB", "put each row on a line of its own");
  }
  return line;
}

bool is_blank(std::string_view line) { return line.find_first_not_of(" \t,;\"") == line.npos; }

bool is_comment(std::string_view line, char separator) {
  std::size_t const start = line.find_first_not_of(separator == '\t' ? " " : " \t");
  if (start == line.npos || line[start] != '#') return false;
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

/// What a cell says, in UTF-8 and without quotes.
std::string content_of(std::string_view cell) {
  std::string content = with_plain_signs(cell);
  std::erase(content, '"');
  return std::string(trim(content));
}

/// "z" from "Z [mm]".
std::string first_word(std::string const& name) {
  std::string const lower = lower_case(name);
  return lower.substr(0, lower.find_first_not_of("abcdefghijklmnopqrstuvwxyz"));
}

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
      bool const is_unit = separator == ' ' && !names.empty() && (cell[0] == '[' || cell[0] == '(');
      if (is_unit) {
        names.back().append(" ").append(content_of(cell));
      } else {
        names.push_back(content_of(cell));
      }
    }
    return names;
  }

  /// Whether a line has enough cells and numbers to be a row under this header.
  bool heads(std::string_view line) const {
    auto const is_number = [](std::string cell) {
      std::ranges::replace(cell, ',', '.');
      return parse_number(cell).has_value();
    };
    std::vector<std::string> const cells = names_in(line, separator);
    return std::ssize(cells) >= std::ssize(names) - std::ranges::count(names, "") &&
           std::ranges::count_if(cells, is_number) >= matches;
  }
};

/// Reads the numbers of one file. Between semicolons they may have decimal commas; but then none
/// may have a point, which could be there to mark thousands.
class CellReader {
 public:
  explicit CellReader(char separator) : allows_commas_(separator == ';') {}

  double number_in(std::string_view cell, Location const& where) {
    if (allows_commas_) check_marks(cell, where);
    if (std::optional const plain = parse_number(trim(cell))) return *plain;
    std::string content = content_of(cell);
    if (allows_commas_) std::ranges::replace(content, ',', '.');
    if (std::optional const number = parse_number(content)) return *number;
    if (content.find(',') != content.npos) {
      throw InputError(where,
                       fmt::format("'{}' has a comma, for decimals or for thousands", content),
                       "write numbers like 1500.5, or part the cells with semicolons");
    }
    throw InputError(where, fmt::format("'{}' is not a finite number", content_of(cell)),
                     "write numbers like -1.5 or 2e-3");
  }

 private:
  void check_marks(std::string_view cell, Location const& where) {
    has_points_ = has_points_ || cell.find('.') != cell.npos;
    has_commas_ = has_commas_ || cell.find(',') != cell.npos;
    if (!has_points_ || !has_commas_) return;
    throw InputError(
        where, fmt::format("with '{}', the numbers have both points and commas", content_of(cell)),
        "use one decimal mark throughout, and none for thousands");
  }

  bool allows_commas_;
  bool has_points_ = false;
  bool has_commas_ = false;
};

/// A row reaches the last column that has a name, and has nothing beyond the header.
void check_width(Cells const& cells, std::vector<std::string> const& names, Location const& where) {
  std::size_t const common = std::min(cells.size(), names.size());
  if (std::all_of(cells.begin() + common, cells.end(), is_blank) &&
      std::all_of(names.begin() + common, names.end(), is_blank)) {
    return;
  }
  throw InputError(
      where, fmt::format("this row has {} cells, and the header {}", cells.size(), names.size()),
      cells.size() < names.size() ? "give every column a value, and keep each row on one line"
                                  : "name every column, and write decimals with a point");
}

}  // namespace

CsvFile::CsvFile(std::filesystem::path const& file, std::vector<std::string> const& expected)
    : text_(read_text(file)) {
  // The header is the last line before the rows that has two of the expected words. It may be a
  // comment, as NumPy writes it, if no other line will do. Failing both, the likeliest
  // line is taken, for the caller to refuse.
  enum class Claim { none, weak, comment, line };
  Claim held = Claim::none;
  HeaderLine header;
  std::vector<std::pair<int, std::string_view>> titles;
  Location where{file.string()};
  for (std::string_view rest = text_; !rest.empty() && titles.size() <= most_title_lines;) {
    std::string_view line = take_line(rest, where);
    if (is_blank(line)) continue;
    bool const commented = is_comment(line, header.separator);
    if (!commented && held >= Claim::comment && header.heads(line)) break;
    if (!commented) titles.emplace_back(where.line, line);
    if (commented) line.remove_prefix(line.find('#') + 1);
    HeaderLine candidate = HeaderLine::best_of(line, expected);
    Claim claim = commented ? Claim::comment : Claim::line;
    if (candidate.matches < 2) claim = commented ? Claim::none : Claim::weak;
    if (claim == Claim::none || claim < held) continue;
    if (held == Claim::weak && candidate.matches <= header.matches) continue;
    held = claim;
    header = std::move(candidate);
    header_ = where;
    body_ = text_.size() - rest.size();
  }
  if (held == Claim::none) {
    throw InputError({file.string()}, "the file is empty",
                     "start it with the names of its columns");
  }
  for (auto const& [number, line] : titles) {
    if (number >= header_.line || !header.heads(line)) continue;
    throw InputError({file.string(), number},
                     fmt::format("this row stands above the header, on line {}", header_.line),
                     "move it below, or start it with # if it is no row");
  }
  separator_ = header.separator;
  names_ = std::move(header.names);
}

bool CsvFile::has(std::string const& column) const {
  return std::ranges::any_of(names_, [&](std::string const& name) {
    return trim(lower_case(name.substr(0, name.find_first_of("[(/")))) == column;
  });
}

CsvColumns CsvFile::read(std::vector<std::string> const& columns) const {
  std::string const remedy = fmt::format("head the columns {}", fmt::join(columns, ","));
  std::vector<std::size_t> positions;
  for (std::string const& column : columns) {
    auto const count = std::ranges::count(names_, column, lower_case);
    if (count > 1) {
      throw InputError(header_, fmt::format("the header has more than one column '{}'", column),
                       remedy);
    }
    if (count == 0) {
      auto const is_like = [&](std::string const& name) {
        if (std::ranges::count(columns, lower_case(name)) > 0) return false;
        return first_word(name) == column || !suggest(name, {column}, "").empty();
      };
      auto const like = std::ranges::find_if(names_, is_like);
      throw InputError(
          header_, fmt::format("the header has no column '{}'", column),
          like == names_.end()
              ? remedy
              : fmt::format("is '{}' meant for it? Then {}, with no units", *like, remedy));
    }
    positions.push_back(std::ranges::find(names_, column, lower_case) - names_.begin());
  }
  return read_at(positions);
}

CsvColumns CsvFile::read_at(std::vector<std::size_t> const& positions) const {
  CsvColumns table{std::vector<std::vector<double>>(positions.size()), {}};
  CellReader reader(separator_);
  Cells cells;
  Location where = header_;
  for (std::string_view rest = std::string_view(text_).substr(body_); !rest.empty();) {
    std::string_view const line = take_line(rest, where);
    if (is_blank(line) || is_comment(line, separator_)) continue;
    split_cells(line, separator_, cells);
    check_width(cells, names_, where);
    for (std::size_t i = 0; i < positions.size(); ++i) {
      table.columns[i].push_back(reader.number_in(cells[positions[i]], where));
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
