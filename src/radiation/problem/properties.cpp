#include "radiation/problem/properties.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "core/text.hpp"
#include "radiation/problem/formula_text.hpp"
#include "radiation/problem/stops.hpp"
#include "radiation/problem/table.hpp"

namespace fluence::radiation {
namespace {

using io::Dimension;
using io::Kind;
using io::Section;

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
    formulas.push_back(parse_formula(text, variable, result, input, key, remedy));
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

/// Interpolates in E once and for all, which leaves a curve in T for each density and group.
std::vector<double> by_group(Grid const& grid, Section const& input, std::string const& key,
                             Problem const& problem) {
  if (grid.energies.empty()) return grid.values;
  std::size_t const knots = grid.knots.size();
  std::size_t const rows = grid.values.size() / grid.energies.size();
  std::vector<double> curves(problem.groups() * rows);
  for (std::size_t i = 0; i < rows; ++i) {
    double const* const row = &grid.values[i * grid.energies.size()];
    Table const spectrum(grid.energies, {row, row + grid.energies.size()}, Table::Scale::log_log);
    for (std::size_t group = 0; group < problem.groups(); ++group) {
      curves[(i / knots * problem.groups() + group) * knots + i % knots] =
          spectrum(energy_of(group, input, key, problem));
    }
  }
  return curves;
}

/// Whether the unit after the formulas is one per mass. Zeros need none.
bool are_per_mass(std::vector<std::string> const& texts, Section const& input,
                  std::string const& key) {
  auto const is_per_mass = [](std::string const& text) {
    return ends_in_unit(text, Dimension::mass_opacity);
  };
  if (std::ranges::none_of(texts, is_per_mass)) return false;
  for (std::string const& text : texts) {
    if (is_per_mass(text) || parse_number(trim(text)) == 0) continue;
    input.refuse(key, "is per mass in only some groups", "write the unit after each value");
  }
  return true;
}

OpacityLaw read_opacity_formulas(Section const& input, std::string const& key,
                                 Problem const& problem) {
  constexpr char const* remedy =
      "write a number in 1/cm, a formula in T and E (keV) and rho, a list per group, or a table";
  bool const is_per_mass = are_per_mass(input.texts(key, remedy), input, key);
  std::vector<Formula> const formulas = read_formulas(
      input, key, "T", is_per_mass ? Dimension::mass_opacity : Dimension::opacity, problem, remedy);
  OpacitySpectrum spectrum;
  if (input.kind(key) == Kind::list && formulas.size() > 1) {
    for (std::size_t group = 0; group < formulas.size(); ++group) {
      double const top = problem.bounds[group + 1];
      double const bottom = problem.bounds[group] > 0 ? problem.bounds[group] : top / 4;
      spectrum.list_energies.push_back(std::sqrt(bottom * top));
    }
  } else if (input.kind(key) != Kind::list && formulas[0].uses_energy()) {
    spectrum.formula = formulas[0];
    spectrum.regroup = [=](Problem const& other) {
      return read_opacity_formulas(input, key, other);
    };
  }
  OpacityLaw law(input, key, formulas, is_per_mass, spectrum);
  if (any_varies(formulas) || std::ranges::any_of(formulas, &Formula::uses_parameters)) return law;

  std::vector<double> constants(formulas.size());
  law.fill(0, 1, constants);
  return {input, key, OpacityTable{{0}, constants, {}, is_per_mass}, std::move(spectrum)};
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

}  // namespace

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

double read_temperature(Section const& input, std::string const& key) {
  double const temperature = input.quantity(key, Dimension::temperature, "keV");
  if (temperature < 0) input.refuse(key, "is negative", "use a temperature from 0");
  if (temperature > highest_temperature) {
    input.refuse(key, fmt::format("is over {:g} keV", highest_temperature), "check its unit");
  }
  return temperature;
}

bool is_plain_temperature(std::string const& text) {
  std::string const plain = with_plain_signs(text);
  std::string_view rest = trim(plain);
  if (!take_number(rest)) return false;
  rest = trim(rest);
  if (rest.starts_with('*'))
    return io::find_unit(rest.substr(1), io::Dimension::temperature).has_value();
  return rest.find_first_of(" +-*/^<>=!?&|") == rest.npos;
}

std::string read_name(Section const& entry) {
  constexpr char const* remedy = "use a word with no slash, in quotes";
  std::string name = entry.string("name", remedy);
  if (name != as_group_name(name))
    entry.refuse("name", "cannot name a group in the results", remedy);
  return name;
}

Formula parse_formula(std::string const& text, std::string const& variable, Dimension result,
                      Section const& input, std::string const& key, std::string_view remedy) {
  try {
    Formula formula(text, variable, result,
                    std::vector<std::string>(variable == "T" ? 1 : 0, "rho"));
    if (formula.uses_variable() || formula.uses_energy() || formula.uses_parameters())
      return formula;
    if (!std::isfinite(formula(0))) input.refuse(key, "is not finite", remedy);
    if (formula(0) < 0) input.refuse(key, "is negative", "use values from 0");
    return formula;
  } catch (std::invalid_argument const& fault) {
    input.refuse(key, fault.what(), remedy);
  }
}

OpacityLaw tabulated_opacity(OpacityTable axes,
                             std::function<std::vector<double>(Problem const&)> const& in_groups,
                             OpacitySpectrum spectrum, Section const& input, std::string const& key,
                             Problem const& problem) {
  if (spectrum.grid) {
    check_size_by_group(axes.knots.size() * max<std::size_t>(axes.densities.size(), 1),
                        axes.densities.empty() ? "temperatures" : "temperatures and densities",
                        input, key, problem);
    spectrum.regroup = [=](Problem const& other) {
      return tabulated_opacity(axes, in_groups, spectrum, input, key, other);
    };
  }
  axes.values = in_groups(problem);
  return {input, key, std::move(axes), std::move(spectrum)};
}

OpacityLaw read_opacity(Section const& input, std::string const& key, Problem& problem) {
  if (input.kind(key) != Kind::table) return read_opacity_formulas(input, key, problem);
  Grid const grid = read_grid(input.section(key), "T", Dimension::opacity, problem);
  OpacitySpectrum spectrum;
  if (!grid.energies.empty()) {
    spectrum.grid = grid;
    spectrum.energies = {grid.energies.front(), grid.energies.back()};
  }
  return tabulated_opacity(
      {grid.knots, {}, grid.densities, grid.is_per_mass},
      [=](Problem const& of) { return by_group(grid, input, key, of); }, std::move(spectrum), input,
      key, problem);
}

SourceMaker read_source(Section const& input, std::string const& key, Dimension dimension,
                        Problem& problem) {
  if (input.kind(key) == Kind::table) {
    Table const table = read_curve(input, key, "t", dimension, Table::Scale::linear, problem);
    Waveform const rate(table, table.knots(), span_of(problem, input, key), highest_source, input,
                        key);
    return [rate, table, &time = *problem.time](Interval window) {
      add_stops(time, Drive::source, table,
                {std::min(window.start, time.end), std::min(window.end, time.end)});
      return varying_source({rate}, window);
    };
  }
  std::vector<Formula> const formulas =
      read_formulas(input, key, "t", dimension, problem,
                    fmt::format("write a number in GJ/cm^{}/ns, a formula in t (ns) and E (keV), a "
                                "list per group, or a table",
                                dimension == Dimension::flux ? 2 : 3));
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
