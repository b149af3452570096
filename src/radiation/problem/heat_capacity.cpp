#include "radiation/problem/heat_capacity.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "radiation/problem/formula_text.hpp"
#include "radiation/problem/opacity_file.hpp"
#include "radiation/problem/properties.hpp"

namespace fluence::radiation {
namespace {

using io::Dimension;
using io::Section;

Table scaled_curve(Grid const& grid, double density) {
  Grid curve = grid.at_density(density);
  for (double& value : curve.values) value *= grid.is_per_mass ? density : 1;
  return {curve.knots, curve.values, Table::Scale::log_log};
}

/// The slope of a table of energies. Below the table the energy falls evenly to 0, and above it the
/// last slope holds.
HeatCurve slope_of(Table const& energy) {
  std::vector<double> const& knots = energy.knots();
  auto const slope = [energy](double temperature) {
    std::vector<double> const& at = energy.knots();
    if (temperature < at[0]) return energy.values()[0] / at[0];
    std::uint32_t const i = interval_of(InPlace{}(at), temperature);
    double const low = energy.values()[i];
    double const high = energy.values()[i + 1];
    if (at[i] == 0 || low == 0) return (high - low) / (at[i + 1] - at[i]);
    double const exponent = std::log(high / low) / std::log(at[i + 1] / at[i]);
    temperature = min(temperature, at.back());
    return exponent * energy(temperature) / temperature;
  };
  // The middles of the end intervals show the capacity's trend there.
  std::vector<double> kinks = knots;
  kinks.insert(kinks.end() - 1, std::lerp(knots[knots.size() - 2], knots.back(), 0.6));
  kinks.insert(kinks.begin() + 1, std::lerp(knots[0], knots[1], 0.4));
  return {slope, kinks, true};
}

HeatCapacity tabulated(Section const& input, std::string const& key, Grid const& grid,
                       std::function<HeatCurve(Table const&)> const& curve_of) {
  if (!grid.energies.empty()) input.refuse(key, "depends on E", "give a table in T and rho");
  return {input,
          key,
          [=](double density) { return curve_of(scaled_curve(grid, density)); },
          grid.is_per_mass,
          !grid.densities.empty(),
          grid.densities};
}

}  // namespace

HeatCapacity read_heat_capacity(Section const& input, Problem& problem) {
  std::string const key = "heat_capacity";
  if (input.kind(key) == io::Kind::table) {
    return tabulated(input, key,
                     read_grid(input.section(key), "T", Dimension::heat_capacity, problem),
                     [](Table const& table) {
                       return HeatCurve{table, table.knots(), true};
                     });
  }
  constexpr char const* remedy =
      "write a number in GJ/cm^3/keV, a formula in T (keV) and rho, or a table";
  if (input.kind(key) == io::Kind::list) input.refuse(key, "is a list", remedy);
  std::string const text = input.texts(key, remedy)[0];
  bool const is_per_mass = ends_in_unit(text, Dimension::specific_heat);
  Formula const formula =
      parse_formula(text, "T", is_per_mass ? Dimension::specific_heat : Dimension::heat_capacity,
                    input, key, remedy);
  if (formula.uses_energy()) input.refuse(key, "depends on E", remedy);
  auto const at_density = [=](double density) {
    double const scale = is_per_mass ? density : 1;
    // As in a source, the numbers in a formula show where to look for a narrow step or peak.
    return HeatCurve{
        [=](double temperature) { return scale * formula(temperature, std::array{density}); },
        formula.uses_variable() ? formula.numbers() : std::vector<double>{}};
  };
  return {input, key, at_density, is_per_mass, formula.uses_parameters()};
}

HeatCapacity read_internal_energy(Section const& input, Problem& problem) {
  std::string const key = "internal_energy";
  if (input.kind(key) != io::Kind::table) {
    input.refuse(key, "is not a table",
                 R"(write { table = "eos.csv" }, or give a formula as heat_capacity)");
  }
  Section const table = input.section(key);
  table.allow({"table", "T", "rho", "values", "unit", "atomic_mass"});
  Grid const grid = names_ionmix_file(table)
                        ? read_ionmix_energies(table, problem)
                        : read_grid(table, "T", Dimension::energy_density, problem);
  if (grid.knots.size() < 2) input.refuse(key, "has one temperature", "give two or more");
  return tabulated(input, key, grid, [=](Table const& energy) {
    auto const fall = std::ranges::adjacent_find(energy.values(), std::greater());
    if (fall == energy.values().end()) return slope_of(energy);
    input.refuse(key,
                 fmt::format("falls as the temperature rises from {:g} keV",
                             energy.knots()[fall - energy.values().begin()]),
                 "give an energy that never falls");
  });
}

std::uint32_t HeatLawBuilder::curve(HeatCapacity const* capacity, double density) {
  auto const [entry, is_new] = curves_.try_emplace({capacity, density}, table_.curves());
  if (!is_new) return entry->second;
  HeatCurve const curve = capacity != nullptr ? capacity->at_density(density) : HeatCurve{};
  try {
    table_.add(curve.at, curve.kinks);
  } catch (std::invalid_argument const& fault) {
    if (capacity == nullptr) throw;
    capacity->input.refuse(capacity->key, fmt::format("gives no energy: {}", fault.what()),
                           "keep it from being negative, and its integral from T = 0 finite");
  }
  return entry->second;
}

HeatLaw HeatLawBuilder::exact(HeatCapacity const* capacity, double density) {
  if (capacity == nullptr || (capacity->is_per_mass && density == 0)) return {curve(nullptr, 0)};
  if (capacity->uses_density) return {curve(capacity, density)};
  return {.curve = curve(capacity, 1), .weight = capacity->is_per_mass ? density : 1};
}

HeatLaw HeatLawBuilder::interpolated(HeatCapacity const* capacity, double density, double lowest,
                                     double highest) {
  if (capacity == nullptr || !capacity->uses_density || density == 0) {
    return exact(capacity, density);
  }
  constexpr double per_octave = 16;
  double const place = std::floor(per_octave * std::log2(density));
  double const low = max(std::exp2(place / per_octave), lowest);
  double const high = min(std::exp2((place + 1) / per_octave), highest);
  if (density <= low || density >= high) return exact(capacity, density <= low ? low : high);
  double const share = (density - low) / (high - low);
  return {curve(capacity, low), curve(capacity, high), 1 - share, share};
}

}  // namespace fluence::radiation
