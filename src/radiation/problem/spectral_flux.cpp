#include "radiation/problem/spectral_flux.hpp"

#include <fmt/format.h>

#include <numeric>

#include "radiation/problem/stops.hpp"

namespace fluence::radiation {
namespace {

/// A spectrum is linear between its points, and 0 beyond them.
double integral_of(Table const& spectrum, double low, double high) {
  std::vector<double> const& energies = spectrum.knots();
  double sum = 0;
  for (std::size_t i = 0; i + 1 < energies.size(); ++i) {
    double const from = max(low, energies[i]);
    double const to = min(high, energies[i + 1]);
    if (from < to) sum += (to - from) * spectrum((from + to) / 2);
  }
  return sum;
}

}  // namespace

Source read_spectral_flux(io::Section const& input, Problem& problem) {
  std::string const key = "spectrum";
  constexpr char const* remedy = "give a table in E, or in t and E; or write a formula as flux";
  if (input.kind(key) != io::Kind::table) input.refuse(key, "is not a table", remedy);
  Grid const grid = read_grid(input.section(key), "t", io::Dimension::spectral_flux, problem);
  if (grid.energies.size() < 2) input.refuse(key, "has fewer than two photon energies", remedy);

  // What lies beyond the groups goes to the end ones, as a black body's emission does.
  std::vector<double> const listed =
      problem.bounds.empty() ? std::vector{0.0, infinity} : problem.bounds;
  std::vector<double> bounds = listed;
  bounds.front() = 0;
  bounds.back() = infinity;
  std::size_t const times = grid.values.size() / grid.energies.size();
  std::vector<std::vector<double>> fluxes(problem.groups(), std::vector<double>(times));
  std::vector<double> totals(times);
  double inside = 0;
  for (std::size_t t = 0; t < times; ++t) {
    double const* const row = &grid.values[t * grid.energies.size()];
    Table const spectrum(grid.energies, {row, row + grid.energies.size()}, Table::Scale::linear);
    for (std::size_t g = 0; g < fluxes.size(); ++g) {
      totals[t] += fluxes[g][t] = integral_of(spectrum, bounds[g], bounds[g + 1]);
    }
    inside += integral_of(spectrum, listed.front(), listed.back());
  }
  double const beyond = 1 - inside / std::accumulate(totals.begin(), totals.end(), 1e-300);
  if (problem.group_settings.extends && std::ranges::max(totals) > 0 &&
      beyond > problem.convergence.max_uncovered + 1e-12) {
    input.refuse(key, fmt::format("has {:.0f}% of its energy beyond the groups", 100 * beyond),
                 fmt::format("cover the range from {:g} to {:g} keV, or set groups.extend = false "
                             "to put that in the end groups",
                             grid.energies.front(), grid.energies.back()));
  }

  bool const varies = !grid.knots.empty();
  Interval const span = varies ? span_of(problem, input, key) : Interval{};
  std::vector<double> const knots = varies ? grid.knots : std::vector{0.0};
  if (varies)
    add_stops(*problem.time, Drive::source, Table(knots, totals, Table::Scale::linear), span);
  std::vector<Waveform> rates;
  rates.reserve(fluxes.size());
  for (std::vector<double> const& flux : fluxes) {
    rates.emplace_back(Table(knots, flux, Table::Scale::linear), knots, span, highest_source, input,
                       key);
  }
  return varying_source(rates, {0, infinity});
}

}  // namespace fluence::radiation
