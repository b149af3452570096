#include "radiation/problem/properties.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "radiation/problem/formula.hpp"
#include "radiation/problem/stops.hpp"
#include "radiation/problem/table.hpp"

namespace fluence::radiation {
namespace {

using io::Dimension;
using io::Kind;
using io::Section;

constexpr double highest_source = 1e100;  // which leaves room to square a flux

// Each group has its own copy of what depends on E.
constexpr std::size_t most_group_values = 1 << 24;  // of a table, or characters of a formula

void check_size_by_group(std::size_t each, char const* what, Section const& input,
                         std::string const& key, Problem const& problem) {
  if (each * problem.groups() <= most_group_values) return;
  input.refuse(key, fmt::format("has {} {} for each of {} groups", each, what, problem.groups()),
               fmt::format("keep their product within {}", most_group_values));
}

/// What E means in a group, for a key that depends on it.
double energy_of(std::size_t group, Section const& input, std::string const& key,
                 Problem const& problem) {
  if (problem.bounds.empty()) {
    input.refuse(key, "depends on E, but the problem is grey",
                 "give groups.bounds, or leave E out");
  }
  if (problem.bounds[group] == 0) {
    input.refuse(key, "depends on E, which is 0 in a group whose lower bound is 0",
                 "start groups.bounds above 0: the first group takes the emission below it anyway");
  }
  return std::sqrt(problem.bounds[group] * problem.bounds[group + 1]);
}

/// Parses a formula, and refuses a constant one that is negative or not finite.
Formula parse(std::string const& text, std::string const& variable, Dimension result,
              Section const& input, std::string const& key, std::string_view remedy) {
  try {
    Formula formula(text, variable, result);
    if (formula.uses_variable() || formula.uses_energy()) return formula;
    if (!std::isfinite(formula(0))) input.refuse(key, "is not finite", remedy);
    if (formula(0) < 0) input.refuse(key, "is negative", "use values from 0");
    return formula;
  } catch (std::invalid_argument const& fault) {
    input.refuse(key, fault.what(), remedy);
  }
}

/// A formula for each group, or just one if all groups are alike.
std::vector<Formula> read_formulas(Section const& input, std::string const& key,
                                   std::string const& variable, Dimension result,
                                   Problem const& problem, std::string_view remedy) {
  std::vector<std::string> const texts = input.texts(key, remedy);
  bool const is_list = input.kind(key) == Kind::list;
  if (is_list && texts.size() != problem.groups()) {
    input.refuse(key, fmt::format("has {} values for {} groups", texts.size(), problem.groups()),
                 "give one for each group, or a single number or formula for all");
  }
  std::vector<Formula> formulas;
  formulas.reserve(texts.size());
  for (std::string const& text : texts)
    formulas.push_back(parse(text, variable, result, input, key, remedy));
  if (!is_list && formulas[0].uses_energy()) {
    check_size_by_group(texts[0].size(), "characters", input, key, problem);
    formulas.resize(problem.groups(), Formula(formulas[0]));
  }
  for (std::size_t group = 0; group < formulas.size(); ++group) {
    if (!formulas[group].uses_energy()) continue;
    formulas[group] = formulas[group].at_energy(energy_of(group, input, key, problem));
  }
  return formulas;
}

bool any_varies(std::vector<Formula> const& formulas) {
  return std::any_of(formulas.begin(), formulas.end(), std::mem_fn(&Formula::uses_variable));
}

/// Copies the first group's value to the rest, if `given` says that it stands for them all.
void spread(std::size_t given, std::span<double> groups) {
  if (given == 1) std::fill(groups.begin() + 1, groups.end(), groups[0]);
}

/// Interpolates in E once and for all, which leaves a curve in T for each group.
std::vector<double> by_group(Grid const& grid, Section const& input, std::string const& key,
                             Problem const& problem) {
  if (grid.energies.empty()) return grid.values;
  check_size_by_group(grid.knots.size(), "temperatures", input, key, problem);
  std::vector<double> curves(problem.groups() * grid.knots.size());
  for (std::size_t knot = 0; knot < grid.knots.size(); ++knot) {
    double const* const row = &grid.values[knot * grid.energies.size()];
    Table const spectrum(grid.energies, {row, row + grid.energies.size()}, Table::Scale::log_log);
    for (std::size_t group = 0; group < problem.groups(); ++group) {
      curves[group * grid.knots.size() + knot] = spectrum(energy_of(group, input, key, problem));
    }
  }
  return curves;
}

OpacityLaw tabulated_opacity(Grid const& grid, Section const& input, std::string const& key,
                             Problem const& problem) {
  OpacitySpectrum spectrum;
  if (!grid.energies.empty()) spectrum.grid = grid;
  return {input, key, grid.knots, by_group(grid, input, key, problem), std::move(spectrum)};
}

OpacityLaw read_opacity_formulas(Section const& input, std::string const& key,
                                 Problem const& problem) {
  std::vector<Formula> const formulas = read_formulas(
      input, key, "T", Dimension::opacity, problem,
      "write a number in 1/cm, a formula in T and E (keV), a list per group, or a table");
  OpacitySpectrum spectrum;
  if (input.kind(key) == Kind::list && formulas.size() > 1) {
    for (std::size_t group = 0; group < formulas.size(); ++group) {
      double const top = problem.bounds[group + 1];
      double const bottom = problem.bounds[group] > 0 ? problem.bounds[group] : top / 4;
      spectrum.list_energies.push_back(std::sqrt(bottom * top));
    }
  } else if (input.kind(key) != Kind::list && formulas[0].uses_energy()) {
    spectrum.formula = formulas[0];
  }
  OpacityLaw law(input, key, formulas, spectrum);
  if (any_varies(formulas)) return law;

  std::vector<double> constants(formulas.size());
  law.fill(0, constants);
  return {input, key, {0}, constants, std::move(spectrum)};
}

/// The share of a step that lies in a window; for an instant, whether it does.
double share_in(Interval window, Interval step) {
  if (step.start == step.end) return step.start >= window.start && step.start < window.end ? 1 : 0;
  double const overlap = std::min(step.end, window.end) - std::max(step.start, window.start);
  return std::max(overlap, 0.0) / (step.end - step.start);
}

Source constant_source(std::vector<double> const& rates, Interval window) {
  return [=](double start, double end, std::span<double> groups) {
    double const share = share_in(window, {start, end});
    for (std::size_t group = 0; group < rates.size(); ++group) groups[group] = share * rates[group];
    spread(rates.size(), groups);
  };
}

Source varying_source(std::vector<Waveform> const& rates, Interval window) {
  return [=](double start, double end, std::span<double> groups) {
    double const share = share_in(window, {start, end});
    if (share == 0) return std::fill(groups.begin(), groups.end(), 0);
    Interval const on{std::max(start, window.start), std::min(end, window.end)};
    for (std::size_t group = 0; group < rates.size(); ++group) {
      groups[group] = start == end ? rates[group](start) : share * rates[group].mean(on);
    }
    spread(rates.size(), groups);
  };
}

}  // namespace

double read_temperature(Section const& input, std::string const& key) {
  double const temperature = input.quantity(key, Dimension::temperature, "keV");
  if (temperature < 0) input.refuse(key, "is negative", "use a temperature from 0");
  if (temperature > highest_temperature) {
    input.refuse(key, fmt::format("is over {:g} keV", highest_temperature), "check its unit");
  }
  return temperature;
}

OpacityLaw read_opacity(Section const& input, std::string const& key, Problem& problem) {
  if (input.kind(key) != Kind::table) return read_opacity_formulas(input, key, problem);
  return tabulated_opacity(read_grid(input.section(key), "T", Dimension::opacity, problem), input,
                           key, problem);
}

OpacityLaw reread_opacity(OpacityLaw const& law, Problem const& problem) {
  std::optional<Grid> const& grid = law.spectrum().grid;
  return grid ? tabulated_opacity(*grid, law.input(), law.key(), problem)
              : read_opacity_formulas(law.input(), law.key(), problem);
}

HeatCapacity read_heat_capacity(Section const& input, Problem& problem) {
  std::string const key = "heat_capacity";
  if (input.kind(key) == Kind::table) {
    Table const table =
        read_curve(input, key, "T", Dimension::heat_capacity, Table::Scale::log_log, problem);
    return {table, table.knots(), std::make_shared<Table const>(table)};
  }
  constexpr char const* remedy = "write a number in GJ/cm^3/keV, a formula in T (keV), or a table";
  if (input.kind(key) == Kind::list) input.refuse(key, "is a list", remedy);
  Formula const formula =
      parse(input.texts(key, remedy)[0], "T", Dimension::heat_capacity, input, key, remedy);
  if (formula.uses_energy()) input.refuse(key, "depends on E", remedy);
  // As in a source, the numbers in a formula show where to look for a narrow step or peak.
  return {formula, formula.uses_variable() ? formula.numbers() : std::vector<double>{}};
}

SourceMaker read_source(Section const& input, Problem& problem) {
  std::string const key = "source";
  if (input.kind(key) == Kind::table) {
    Table const table =
        read_curve(input, key, "t", Dimension::power_density, Table::Scale::linear, problem);
    Waveform const rate(table, table.knots(), span_of(problem, input, key), highest_source, input,
                        key);
    return [rate, table, &time = *problem.time](Interval window) {
      add_stops(time, Drive::source, table,
                {std::min(window.start, time.end), std::min(window.end, time.end)});
      return varying_source({rate}, window);
    };
  }
  std::vector<Formula> const formulas =
      read_formulas(input, key, "t", Dimension::power_density, problem,
                    "write a number in GJ/cm^3/ns, a formula in t (ns) and E (keV), a list per "
                    "group, or a table");
  if (!any_varies(formulas)) {
    std::vector<double> rates;
    for (Formula const& formula : formulas) {
      double const rate = rates.emplace_back(formula(0));
      if (rate >= 0 && rate <= highest_source) continue;
      input.refuse(key, fmt::format("is {:g} in group {}", rate, rates.size()),
                   fmt::format("keep it from 0 to {:g}", highest_source));
    }
    return [rates](Interval window) { return constant_source(rates, window); };
  }
  Interval const run = span_of(problem, input, key);
  return [=, &time = *problem.time](Interval window) {
    if (window.start > run.end) return constant_source({0}, window);
    Interval const on{window.start, std::min(window.end, run.end)};
    std::vector<Waveform> rates;
    rates.reserve(formulas.size());
    // The times at which a formula switches or peaks are usually written in it, and splitting the
    // integral there finds pulses that are far shorter than a step.
    for (Formula const& formula : formulas) {
      rates.emplace_back(formula, formula.numbers(), on, highest_source, input, key);
    }
    add_stops(time, Drive::source, formulas, on);
    return varying_source(rates, window);
  };
}

Interval read_source_window(Section const& input, Problem& problem) {
  std::string const key = "source_window";
  span_of(problem, input, key);
  std::vector<double> const times = input.quantities(key, Dimension::time, "ns");
  if (times.size() != 2 || times[0] < 0 || times[1] <= times[0]) {
    input.refuse(key, "is not an interval of time",
                 "give a start from 0 and a later end, as in \"0 0.5 ns\"");
  }
  add_stops(*problem.time, {times[0], times[1]});
  return {times[0], times[1]};
}

}  // namespace fluence::radiation
