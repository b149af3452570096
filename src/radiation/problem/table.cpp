#include "radiation/problem/table.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <numeric>

#include "io/csv.hpp"
#include "radiation/problem/formula_text.hpp"

namespace fluence::radiation {
namespace {

using io::Dimension;
using io::Section;

Dimension dimension_of(std::string const& axis) {
  if (axis == "rho") return Dimension::density;
  return axis == "t" ? Dimension::time : Dimension::temperature;  // which includes energies
}

/// The counterpart per mass of a dimension, if `unit` is one of that. Otherwise the same.
Dimension measured_in(std::string const& unit, Dimension dimension) {
  Dimension const per_mass = dimension == Dimension::opacity          ? Dimension::mass_opacity
                             : dimension == Dimension::heat_capacity  ? Dimension::specific_heat
                             : dimension == Dimension::energy_density ? Dimension::specific_energy
                                                                      : dimension;
  return ends_in_unit("1 " + unit, per_mass) ? per_mass : dimension;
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
  io::CsvFile const csv(file, {"t", "e", "rho", "value"});
  Dimension const of_values = measured_in(csv.heading("value").unit, dimension);
  std::vector<std::string> names;  // the slowest axis first
  if (variable == "T" && csv.has("rho")) names.emplace_back("rho");
  if (variable != "t" || csv.has("t") || !csv.has("e")) names.emplace_back("t");
  if (csv.has("e")) names.emplace_back("e");
  std::size_t const axes = names.size();
  names.emplace_back("value");
  io::CsvColumns table = csv.read(names);
  for (std::size_t i = 0; i < names.size(); ++i) {
    Dimension const own =
        i == axes ? of_values : dimension_of(names[i] == "t" ? variable : names[i]);
    double const unit = csv.unit(names[i], own, solver_unit(own)).value_or(1);
    for (double& value : table.columns[i]) value *= unit;
  }
  if (table.lines.empty())
    throw InputError({file.string()}, "the table has no rows", "add at least one");

  auto const point_of = [&](std::size_t row) {
    std::array<double, 3> point{};
    for (std::size_t i = 0; i < axes; ++i) point[i] = table.columns[i][row];
    return point;
  };
  std::vector<std::size_t> rows(table.lines.size());
  std::iota(rows.begin(), rows.end(), 0);
  std::ranges::stable_sort(rows, {}, point_of);
  Grid grid{{}, {}, {}, {}, of_values != dimension};
  double points = 1;
  std::vector<std::string> sizes;
  for (std::size_t i = 0; i < axes; ++i) {
    std::vector<double>& axis = names[i] == "t"   ? grid.knots
                                : names[i] == "e" ? grid.energies
                                                  : grid.densities;
    axis = distinct(table.columns[i]);
    points *= axis.size();
    sizes.push_back(fmt::format("{} values of {}", axis.size(),
                                names[i] == "t"   ? variable
                                : names[i] == "e" ? "E"
                                                  : "rho"));
  }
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
  if (rows.size() != points) {
    throw InputError(
        {file.string()},
        fmt::format("{} rows do not fill a grid of {}", rows.size(), fmt::join(sizes, " by ")),
        "give a value for every point");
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
  if (variable != "t" || table.has("t") || !table.has("E")) grid.knots = read_axis(table, variable);
  if (table.has("E")) grid.energies = read_axis(table, "E");
  if (table.has("rho")) grid.densities = read_axis(table, "rho");
  auto const size = [](std::vector<double> const& axis) {
    return std::max<std::size_t>(axis.size(), 1);
  };
  std::size_t const count = size(grid.densities) * size(grid.knots) * size(grid.energies);
  std::string const remedy =
      fmt::format("list {} numbers from 0, one for each {}{}{}{}", count,
                  table.has("rho") ? "rho and " : "", variable, table.has("E") ? " and E" : "",
                  table.has("E")     ? ", with E fastest"
                  : table.has("rho") ? ", with T fastest"
                                     : "");

  bool const has_units = table.has_strings("values");
  if (has_units && table.has("unit"))
    table.refuse("unit", "comes with values that have theirs", "remove it");
  Dimension const of_values =
      measured_in(has_units           ? table.texts("values", remedy).back()
                  : table.has("unit") ? table.string("unit", "name a unit, in quotes")
                                      : "",
                  dimension);
  grid.is_per_mass = of_values != dimension;
  grid.values = read_list(table, "values", of_values, remedy);
  double const unit = table.has("unit") ? table.unit("unit", of_values, solver_unit(of_values)) : 1;
  for (double& value : grid.values) value *= unit;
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

Grid Grid::at_density(double density) const {
  if (densities.size() < 2) return {knots, energies, values, {}, is_per_mass};
  std::size_t const size = values.size() / densities.size();
  std::uint32_t const below = interval_of(InPlace{}(densities), density);
  Grid grid{knots, energies, std::vector<double>(size), {}, is_per_mass};
  for (std::size_t i = 0; i < size; ++i) {
    std::array const ends{values[below * size + i], values[(below + 1) * size + i]};
    grid.values[i] = CurveView{InPlace{}(densities).subspan(below, 2),
                               {ends.data(), 2},
                               CurveView::Scale::log_log}(density);
  }
  return grid;
}

Grid read_grid(Section const& table, std::string const& variable, Dimension dimension,
               Problem& problem) {
  std::vector<std::string> keys{"table", variable, "E", "values", "unit"};
  if (variable == "T") keys.emplace_back("rho");
  table.allow(keys);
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
