#include "transport/field/solver_formats.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

#include "core/text.hpp"
#include "transport/field/map_columns.hpp"

namespace fluence::transport {
namespace {

/// The next line that is not blank, trimmed; empty at the end.
std::string_view take_filled(io::Lines& lines) {
  std::string_view line;
  while (line.empty() && !lines.rest.empty()) line = trim(lines.take());
  return line;
}

/// What stands between `opening` and the next `closing`.
std::string_view text_between(std::string_view line, std::string_view opening, char closing) {
  std::size_t const start = line.find(opening);
  if (start == line.npos) return {};
  line.remove_prefix(start + opening.size());
  return trim(line.substr(0, line.find(closing)));
}

/// Opera writes units in capitals. LENGU and FLUXU are whatever the session had, and 1 is none.
std::string opera_unit(std::string_view unit) {
  std::string const lower = lower_case(unit);
  if (lower == "lengu" || lower == "fluxu" || lower == "1") return "";
  bool const is_symbol = io::is_unit(unit) || !io::is_unit(lower) || lower == "mt";
  return is_symbol ? std::string(unit) : lower;
}

/// The lines with which COMSOL starts a file, such as "% Length unit: mm" or "% Nodes,8".
struct ComsolPreamble {
  bool is_comsol = false;
  bool is_grid = false;
  std::string length_unit;
  double nodes = 0;

  /// Stops after "% Grid", if there is one.
  explicit ComsolPreamble(io::Lines& lines) {
    for (std::string_view line; !is_grid && (line = take_filled(lines)).starts_with('%');) {
      std::vector<std::string_view> const parts = split(line.substr(1), ":,;\t");
      auto const value =
          std::find_if(parts.begin() + 1, parts.end(), [](auto part) { return !part.empty(); });
      is_grid = parts[0] == "Grid";
      if (value == parts.end()) continue;
      if (parts[0] == "Length unit") length_unit = *value;
      if (parts[0] == "Nodes") nodes = parse_number(*value).value_or(0);
      is_comsol = is_comsol || parts[0] == "Length unit" || parts[0] == "Nodes";
    }
  }
};

}  // namespace

std::vector<std::string_view> words_of(std::string_view line) {
  std::vector<std::string_view> words = split(line, " \t,");
  std::erase(words, "");
  return words;
}

std::vector<double> numbers_of(std::string_view line, Location const& where, bool allows_nan) {
  std::vector<double> numbers;
  for (std::string_view const word : words_of(line)) {
    std::optional const number = parse_number(word);
    if (!number && !(allows_nan && same_word(word, "nan"))) {
      throw InputError(where, fmt::format("'{}' is not a finite number", word),
                       "write numbers like -1.5 or 2e-3");
    }
    numbers.push_back(number.value_or(std::numeric_limits<double>::quiet_NaN()));
  }
  return numbers;
}

// The counts along the axes; "1 X [MM]" and so on for each column; and "0", or "0 [METRE]" with
// the set of units for all.
std::optional<MapHeader> read_opera_header(io::Lines lines) {
  std::size_t const size = lines.rest.size();
  std::vector<std::string_view> const counts = words_of(take_filled(lines));
  if (counts.size() < 3 || counts.size() > 4 ||
      !std::ranges::all_of(counts, [](auto word) { return parse_number(word).has_value(); })) {
    return std::nullopt;
  }
  std::vector<io::Heading> columns;
  std::string_view line;
  for (std::vector<std::string_view> words;
       (words = words_of(line = take_filled(lines))).size() > 1;) {
    if (words[0] != std::to_string(columns.size() + 1) || parse_number(words[1])) break;
    std::string_view const name = line.substr(words[0].size());
    columns.push_back({"", std::string(trim(name.substr(0, name.find('[')))),
                       opera_unit(text_between(line, "[", ']'))});
  }
  if (columns.empty()) return std::nullopt;
  if (trim(line.substr(0, line.find('['))) != "0") {
    throw InputError(lines.where, "this Opera table's list of columns does not end here",
                     "number them from 1, and end the list with a line that holds 0");
  }

  std::string const system = opera_unit(text_between(line, "[", ']'));
  bool const is_cgs = same_word(system, "cgs");
  bool const is_si = io::find_unit(system, io::Dimension::length) == units::m;
  MapHeader header{{{}, ' ', lines.where, size - lines.rest.size()}, is_cgs ? "cm" : system, 1};
  for (auto& [text, name, unit] : columns) {
    if (unit.empty() && lower_case(name).starts_with('b')) unit = is_cgs ? "G" : is_si ? "T" : "";
    header.table.names.push_back(unit.empty() ? name : fmt::format("{} [{}]", name, unit));
  }
  for (int i = 0; i < 3; ++i) header.rows *= parse_number(counts[i]).value_or(0);
  return header;
}

// Grid Output Min: [-20mm -20mm 0mm] Max: [20mm 20mm 50mm] Grid Size: [1mm 1mm 1mm]
// X, Y, Z, Vector data "B_Vector"
std::optional<MapHeader> read_maxwell_header(io::Lines lines, MapUnits const& given) {
  std::size_t const size = lines.rest.size();
  std::string_view const first = take_filled(lines);
  bool const has_grid = first.starts_with("Grid Output Min");
  Location const grid_at = lines.where;
  std::string_view const line = has_grid ? take_filled(lines) : first;
  if (!line.starts_with("X, Y, Z, Vector data")) {
    if (!has_grid) return std::nullopt;
    throw InputError(lines.where, "this Ansys file does not hold a real vector over X, Y and Z",
                     "export B_Vector on a Cartesian grid");
  }
  std::string_view expression = text_between(line, "\"", '"');
  if (expression.starts_with("Smooth(")) expression = text_between(expression, "(", ')');
  if (expression.substr(std::min<std::size_t>(1, expression.size())) == "_Vector" ||
      expression.starts_with('<')) {
    if (!expression.starts_with('B') && !expression.starts_with("<Bx")) {
      throw InputError(lines.where,
                       fmt::format("'{}' is not the magnetic flux density", expression),
                       "export B_Vector");
    }
  }
  // Values are in SI units, whatever those of the model. An expression of the user's may be scaled.
  std::string const unit = expression == "B_Vector" || expression == "<Bx,By,Bz>" ? " [T]" : "";
  MapHeader header{{{"X", "Y", "Z", "Bx" + unit, "By" + unit, "Bz" + unit},
                    ' ',
                    lines.where,
                    size - lines.rest.size()},
                   std::string(text_between(first, "Unit: \"", '"'))};
  if (header.length_unit.empty() && !given.length) header.length_unit = "m";
  header.has_gaps = true;
  if (!has_grid) return header;
  try {
    auto const lengths = [&](char const* label) {
      std::vector<double> values =
          io::parse_quantity(text_between(first, label, ']'), io::Dimension::length);
      if (values.size() != 3) throw std::invalid_argument("needs three lengths in each bracket");
      return values;
    };
    header.corner = lengths("Min: [");
    std::vector<double> const last = lengths("Max: [");
    std::vector<double> const step = lengths("Grid Size: [");
    header.rows = 1;
    for (int i = 0; i < 3; ++i) {
      if (step[i] > 0) header.rows *= 1 + std::floor((last[i] - header.corner[i]) / step[i] + 1e-9);
    }
  } catch (std::invalid_argument const& fault) {
    throw InputError(grid_at, fmt::format("the grid {}", fault.what()), "export the file again");
  }
  return header;
}

std::optional<MapHeader> read_comsol_header(io::Lines lines) {
  std::string_view const text = lines.rest;
  ComsolPreamble const preamble(lines);
  if (!preamble.is_comsol) return std::nullopt;
  return MapHeader{io::find_csv_header(text, lines.where.file, {"r", "x", "y", "z"}),
                   preamble.length_unit, preamble.nodes, true};
}

// "% Grid" and a line for each axis; then "% Data", "% mf.Bx (T)" and its values, with the first
// axis running fastest.
std::optional<MapFile> read_comsol_grid(io::Lines lines, MapUnits const& given) {
  ComsolPreamble const preamble(lines);
  if (!preamble.is_grid) return std::nullopt;
  Location const where = lines.where;
  std::vector<std::vector<double>> arrays;
  std::vector<io::Heading> blocks;
  for (std::string_view line; !(line = take_filled(lines)).empty();) {
    if (!line.starts_with('%')) {
      std::vector<double> const numbers = numbers_of(line, lines.where, !blocks.empty());
      if (blocks.empty()) arrays.emplace_back();
      arrays.back().insert(arrays.back().end(), numbers.begin(), numbers.end());
    } else if (!trim(line.substr(1)).starts_with("Data")) {
      blocks.push_back(io::parse_heading(trim(line.substr(1))));
      arrays.emplace_back();
    }
  }
  std::size_t const dimensions = arrays.size() - blocks.size();
  if (dimensions < 2 || dimensions > 3) {
    throw InputError(where, fmt::format("the grid has {} axes", dimensions), "export two or three");
  }
  bool const is_rz =
      std::ranges::any_of(blocks, [](auto const& block) { return block.name.ends_with("Br"); });
  std::vector<io::Heading> headings;
  double nodes = 1;
  for (std::size_t i = 0; i < dimensions; ++i) {
    std::string const name(1, (is_rz && dimensions == 2 ? "rz" : "xyz")[i]);
    headings.push_back({name, name, preamble.length_unit});
    nodes *= arrays[i].size();
  }
  headings.insert(headings.end(), blocks.begin(), blocks.end());
  MapColumns const wanted(headings, where, given);
  for (std::size_t i = dimensions; i < arrays.size(); ++i) {
    if (arrays[i].size() != nodes) {
      throw InputError(
          where,
          fmt::format("'{}' has {} values for {} nodes", headings[i].text, arrays[i].size(), nodes),
          "export the file again");
    }
    auto const is_nonzero = [](double value) { return std::abs(value) > 0; };
    if (wanted.may_hold_field(i) && std::ranges::any_of(arrays[i], is_nonzero))
      wanted.refuse_unused(i, 0);
  }

  std::vector<std::vector<double>> columns;
  std::size_t stride = 1;
  for (std::size_t const position : wanted.positions()) {
    std::vector<double>& column = columns.emplace_back(std::move(arrays[position]));
    if (position >= dimensions) continue;
    std::vector<double> const axis = std::exchange(column, std::vector<double>(nodes));
    for (std::size_t i = 0; i < column.size(); ++i) column[i] = axis[i / stride % axis.size()];
    stride *= axis.size();
  }
  return wanted.assemble(std::move(columns), {}, true);
}

}  // namespace fluence::transport
