#include "radiation/problem/opacity_file.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "core/log.hpp"
#include "core/text_file.hpp"
#include "core/units.hpp"
#include "radiation/material/planck.hpp"
#include "radiation/problem/properties.hpp"

namespace fluence::radiation {
namespace {

std::optional<double> read_atomic_mass(io::Section const& table) {
  if (!table.has("atomic_mass")) return {};
  return table.number("atomic_mass", 0.1, 1000, 1);
}

/// The Planck function and its slope, integrated from x = E / T to infinity, and times e^shift. In
/// cold matter the shift keeps them from underflowing.
planck::Tail shifted_tail(double x, double shift) {
  constexpr double wien = 40;
  if (x - shift > 700) return {};
  if (x > wien) {
    double const scale = planck::normalisation * std::exp(shift - x);
    double const flux = scale * polynomial(x, 6.0, 6.0, 3.0, 1.0);
    return {flux, flux + scale / 4 * square(x * x)};
  }
  double const scale = std::exp(shift);
  if (x >= planck::series_switch)
    return {scale * planck::above(x).flux, scale * planck::above(x).slope};
  return {scale * (1 - planck::below(x).flux), scale * (1 - planck::below(x).slope)};
}

/// The shares of the table's groups in the Planck and Rosseland means from `low` to `high`. Its end
/// groups stand for all beyond them.
std::vector<planck::Tail> shares_in(PlasmaTable const& table, double low, double high,
                                    double temperature) {
  double const coldness = 1 / max(temperature, lowest_opacity_temperature);
  std::vector<planck::Tail> shares(table.bounds.size() - 1);
  planck::Tail total;
  for (std::size_t g = 0; g < shares.size(); ++g) {
    double const from = coldness * (g == 0 ? low : max(low, table.bounds[g]));
    double const to = coldness * (g + 1 == shares.size() ? high : min(high, table.bounds[g + 1]));
    if (from >= to) continue;
    // As in PlanckSpectrum, only tails are subtracted.
    bool const is_low = coldness * high < planck::series_switch;
    planck::Tail const more = is_low ? planck::below(to) : shifted_tail(from, coldness * low);
    planck::Tail const less = is_low ? planck::below(from) : shifted_tail(to, coldness * low);
    total.flux += shares[g].flux = max(more.flux - less.flux, 1e-300);
    total.slope += shares[g].slope = max(more.slope - less.slope, 1e-300);
  }
  for (planck::Tail& share : shares) share = {share.flux / total.flux, share.slope / total.slope};
  return shares;
}

/// By density, group and temperature.
std::vector<double> regrouped(PlasmaTable const& table, std::vector<double> bounds,
                              std::function<double(double, double)> const& combine) {
  if (bounds.empty()) bounds = {0, infinity};
  std::size_t const groups = bounds.size() - 1;
  std::size_t const knots = table.temperatures.size();
  std::vector<double> values(table.densities.size() * groups * knots);
  for (std::size_t i = 0; i < groups * knots; ++i) {
    std::vector<planck::Tail> const shares =
        shares_in(table, bounds[i / knots], bounds[i / knots + 1], table.temperatures[i % knots]);
    for (std::size_t d = 0; d < table.densities.size(); ++d) {
      std::size_t const first = (d * knots + i % knots) * shares.size();
      double planck = 0;
      double path = 0;
      for (std::size_t g = 0; g < shares.size(); ++g) {
        if (!(shares[g].flux > 1e-200)) continue;
        planck += shares[g].flux * table.planck[first + g];
        path += shares[g].slope / table.rosseland[first + g];
      }
      values[d * groups * knots + i] = combine(planck, path > 0 ? 1 / path : 0);
    }
  }
  return values;
}

}  // namespace

OpacityFile::OpacityFile(io::Section entry, Problem& problem) : entry_(std::move(entry)) {
  if (entry_.kind("opacity") != io::Kind::table) {
    entry_.refuse("opacity", "is not a table",
                  R"(write { table = "gold.cn4" }, or give absorption and scattering)");
  }
  io::Section const input = entry_.section("opacity");
  input.allow({"table", "mean", "atomic_mass"});
  input.set_default("mean", "auto");
  column_ = input.choice<std::optional<double>>(
      "mean", {{"auto", std::nullopt}, {"planck", 0}, {"rosseland", infinity}});
  path_ = problem.files.emplace_back(input.file("table"));
  std::string const text = read_text(path_);
  if (is_ionmix(text)) {
    table_ =
        std::make_shared<PlasmaTable const>(parse_ionmix(text, path_, read_atomic_mass(input)));
    return;
  }
  if (!is_tops(text)) {
    input.refuse("table", "is a file of neither IONMIX nor TOPS",
                 "name one, or give a CSV file as the table of absorption");
  }
  if (input.has("atomic_mass")) input.refuse("atomic_mass", "is only for IONMIX", "remove it");
  table_ = std::make_shared<PlasmaTable const>(parse_tops(text, path_, !problem.bounds.empty()));
}

OpacityLaw OpacityFile::absorption(double column, Problem const& problem) const {
  return law(
      [column = column_.value_or(column)](double planck, double rosseland) {
        if (planck <= rosseland || column == infinity) return min(planck, rosseland);
        // The excess lies in lines and edges, which count until they are thick themselves.
        return rosseland +
               (planck - rosseland) / ((1 + planck * column) * (1 + rosseland * column));
      },
      problem);
}

OpacityLaw OpacityFile::scattering(Problem const& problem) const {
  return law([](double planck, double rosseland) { return max(rosseland - planck, 0.0); }, problem);
}

void OpacityFile::warn_of_substitutions(double lowest, double highest) const {
  std::vector<PlasmaTable::Substitution> met = table_->substitutions;
  std::erase_if(met, [&](PlasmaTable::Substitution const& point) {
    return point.requested > point.used ? highest <= point.used
                                        : lowest >= point.used || lowest == 0;
  });
  if (met.empty()) return;
  auto const [first, last] = std::ranges::minmax(met, {}, &PlasmaTable::Substitution::temperature);
  log_warning(fmt::format(
      "{}: TOPS had no data for {:g} g/cm^3 from {:g} to {:g} keV, and gave the opacities of other "
      "densities, such as {:g} g/cm^3; do not trust the material at those temperatures",
      path_.string(), first.requested > first.used ? highest : lowest, first.temperature,
      last.temperature, first.used));
}

OpacityLaw OpacityFile::law(Combination const& combine, Problem const& problem) const {
  PlasmaTable const& table = *table_;
  OpacitySpectrum spectrum;
  if (!problem.bounds.empty()) {
    Grid& grid = spectrum.grid.emplace(Grid{table.temperatures, {}, {}, table.densities, true});
    for (std::size_t g = 0; g + 1 < table.bounds.size(); ++g) {
      double const top = table.bounds[g + 1];
      grid.energies.push_back(table.bounds[g] > 0 ? std::sqrt(table.bounds[g] * top) : top / 2);
    }
    std::ranges::transform(table.planck, table.rosseland, std::back_inserter(grid.values), combine);
    spectrum.energies = {table.bounds.front(), table.bounds.back()};
  }
  auto const in_groups = [means = table_, combine](Problem const& of) {
    return regrouped(*means, of.bounds, combine);
  };
  return tabulated_opacity({table.temperatures, {}, table.densities, true}, in_groups,
                           std::move(spectrum), entry_, "opacity", problem);
}

bool names_ionmix_file(io::Section const& table) {
  return table.has("table") && is_ionmix(read_text(table.file("table")));
}

Grid read_ionmix_energies(io::Section const& table, Problem& problem) {
  table.allow({"table", "atomic_mass"});
  std::filesystem::path const path = problem.files.emplace_back(table.file("table"));
  PlasmaTable const parsed = parse_ionmix(read_text(path), path, read_atomic_mass(table));
  if (std::ranges::min(parsed.energies) < 0 || std::ranges::max(parsed.energies) == 0) {
    table.refuse("table", "has energies that are negative, or all 0",
                 "use a file whose equation of state is filled in, from 0");
  }
  return {parsed.temperatures, {}, parsed.energies, parsed.densities, true};
}

}  // namespace fluence::radiation
