#include "radiation/problem/table.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

#include "io/csv.hpp"
#include "radiation/problem/formula_text.hpp"

namespace fluence::radiation {
namespace {

using io::Dimension;
using io::Section;

Dimension dimension_of(std::string const& axis) {
  return axis == "t" ? Dimension::time : Dimension::temperature;  // which includes energies
}

std::vector<double> distinct(std::vector<double> values) {
  std::sort(values.begin(), values.end());
  values.erase(std::unique(values.begin(), values.end()), values.end());
  return values;
}

/// The rows may come in any order.
Grid read_csv_grid(std::filesystem::path const& file, std::string const& variable,
                   Dimension dimension) {
  // The header's case is ignored, so "t" finds T as well.
  std::vector<std::string> names{"t", "e", "value"};
  io::CsvFile const csv(file, names);
  bool const has_energy = csv.has("e");
  if (!has_energy) std::erase(names, "e");
  io::CsvColumns table = csv.read(names);
  for (std::size_t i = 0; i < names.size(); ++i) {
    Dimension const own = names[i] == "value" ? dimension : dimension_of(i == 0 ? variable : "E");
    double const unit = csv.unit(names[i], own, solver_unit(own)).value_or(1);
    for (double& value : table.columns[i]) value *= unit;
  }
  if (table.lines.empty())
    throw InputError({file.string()}, "the table has no rows", "add at least one");

  auto const point_of = [&](std::size_t row) {
    return std::pair(table.columns[0][row], has_energy ? table.columns[1][row] : 0);
  };
  std::vector<std::size_t> rows(table.lines.size());
  std::iota(rows.begin(), rows.end(), 0);
  std::ranges::stable_sort(rows, {}, point_of);
  Grid grid{distinct(table.columns[0]),
            has_energy ? distinct(table.columns[1]) : std::vector<double>{},
            {}};
  Location where{file.string()};
  for (std::size_t i = 0; i < rows.size(); ++i) {
    where.line = table.lines[rows[i]];
    if (std::ranges::any_of(table.columns,
                            [&](auto const& column) { return column[rows[i]] < 0; })) {
      throw InputError(where, "this row has a negative number", "use numbers from 0");
    }
    if (i > 0 && point_of(rows[i]) == point_of(rows[i - 1])) {
      throw InputError(
          where, fmt::format("this row repeats the point of line {}", table.lines[rows[i - 1]]),
          "give each point one value");
    }
    grid.values.push_back(table.columns.back()[rows[i]]);
  }
  if (has_energy && rows.size() != grid.knots.size() * grid.energies.size()) {
    throw InputError({file.string()},
                     fmt::format("{} rows do not fill a grid of {} values of {} by {} of E",
                                 rows.size(), grid.knots.size(), variable, grid.energies.size()),
                     "give a value for every pair");
  }
  return grid;
}

/// Plain numbers, or quantities such as "10 100 eV".
std::vector<double> read_list(Section const& table, std::string const& key, Dimension dimension,
                              std::string_view remedy) {
  return table.has_strings(key) ? table.quantities(key, dimension, solver_unit(dimension))
                                : table.numbers(key, remedy);
}

std::vector<double> read_axis(Section const& table, std::string const& key) {
  constexpr char const* remedy = "list numbers from 0 in ascending order, as in [0.1, 1, 10]";
  std::vector<double> axis = read_list(table, key, dimension_of(key), remedy);
  if (axis.empty()) table.refuse(key, "is empty", remedy);
  if (axis.front() < 0) table.refuse(key, "has a negative number", remedy);
  if (std::adjacent_find(axis.begin(), axis.end(), std::greater_equal()) != axis.end()) {
    table.refuse(key, "does not ascend", remedy);
  }
  return axis;
}

Grid read_inline_grid(Section const& table, std::string const& variable, Dimension dimension) {
  Grid grid;
  grid.knots = read_axis(table, variable);
  if (table.has("E")) grid.energies = read_axis(table, "E");
  std::size_t const count = grid.knots.size() * std::max<std::size_t>(grid.energies.size(), 1);
  std::string const remedy = fmt::format("list {} numbers from 0, one for each {}{}", count,
                                         variable, table.has("E") ? " and E, with E fastest" : "");
  grid.values = read_list(table, "values", dimension, remedy);
  if (grid.values.size() != count) {
    table.refuse("values", fmt::format("has {} numbers", grid.values.size()), remedy);
  }
  if (*std::min_element(grid.values.begin(), grid.values.end()) < 0) {
    table.refuse("values", "has a negative number", remedy);
  }
  return grid;
}

}  // namespace

double continued(CurveView const& curve, double x) {
  std::uint32_t const last = curve.knots.size - 1;
  if (last == 0 || (x >= curve.knots[0] && x <= curve.knots[last])) return curve(x);
  std::uint32_t const edge = x > curve.knots[last] ? last : 0;
  std::uint32_t const next = edge == 0 ? 1 : last - 1;
  double const value = curve.values[edge];
  if (value == 0 || value == curve.values[next]) return value;
  if (curve.knots[next] == 0 || curve.values[next] == 0) {
    double const slope = (value - curve.values[next]) / (curve.knots[edge] - curve.knots[next]);
    return max(value + slope * (x - curve.knots[edge]), 0.0);
  }
  double const exponent =
      std::log(value / curve.values[next]) / std::log(curve.knots[edge] / curve.knots[next]);
  return min(value * std::pow(x / curve.knots[edge], exponent), 1e300);
}

Grid read_grid(Section const& table, std::string const& variable, Dimension dimension,
               Problem& problem) {
  table.allow({"table", variable, "E", "values"});
  if (!table.has("table")) return read_inline_grid(table, variable, dimension);
  if (table.keys().size() > 1) {
    table.refuse("table", "comes with inline values", "give either the file or the lists");
  }
  return read_csv_grid(problem.files.emplace_back(table.file("table")), variable, dimension);
}

Table read_curve(Section const& input, std::string const& key, std::string const& variable,
                 Dimension dimension, Table::Scale scale, Problem& problem) {
  Grid grid = read_grid(input.section(key), variable, dimension, problem);
  if (!grid.energies.empty()) {
    input.refuse(key, "depends on E", fmt::format("give a table in {} alone", variable));
  }
  return {std::move(grid.knots), std::move(grid.values), scale};
}

}  // namespace fluence::radiation
