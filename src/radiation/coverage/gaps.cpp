#include "radiation/coverage/gaps.hpp"

#include <fmt/format.h>

#include "radiation/material/planck.hpp"
#include "radiation/problem/opacity_law.hpp"

namespace fluence::radiation {
namespace {

/// From 0 to nearly 1. The first 5% are left out, as temperatures are rounded before they come
/// here.
double doubt_between(double used, double guess) {
  if (used == guess || !OpacityView::is_good(used)) return 0;
  if (!(guess >= 0)) return 1;
  return max(0.95 - min(used, guess) / max(used, guess), 0.0);
}

/// The doubts about absorption and scattering, of which the second matters only in their sum.
class DoubtSum {
 public:
  DoubtSum(Problem const& problem, Material const& material, double temperature)
      : problem_(problem),
        absorption_(*material.absorption),
        scattering_(*material.scattering),
        temperature_(max(temperature, lowest_opacity_temperature)),
        density_(material.density) {}

  /// For radiation that lies within a group.
  void add_group(std::uint32_t group, double share) {
    if (!(share > 1e-8)) return;
    add(group, share, [&](OpacityLaw const& law, bool is_absorption) {
      Range const range =
          is_absorption ? Range::absorption_temperatures : Range::scattering_temperatures;
      return std::pair{Gap{range, temperature_ > law.temperatures().second},
                       law.continued_in_temperature(group, temperature_, density_)};
    });
    if (problem_.bounds.empty()) return;
    double const energy = std::sqrt(problem_.bounds[group] * problem_.bounds[group + 1]);
    add(group, share, [&](OpacityLaw const& law, bool is_absorption) {
      auto const [low, high] = law.energies();
      return std::pair{Gap{is_absorption ? Range::absorption_energies : Range::scattering_energies,
                           energy > high},
                       energy < low || energy > high
                           ? law.at_energy(energy, group, temperature_, density_)
                           : law(group, temperature_, density_)};
    });
  }

  /// For radiation of about this photon energy, which lies beyond the groups.
  void add_tail(bool is_above, double energy, double share) {
    if (!(share > 1e-8)) return;
    std::uint32_t const group = is_above ? problem_.groups() - 1 : 0;
    add(group, share, [&](OpacityLaw const& law, bool /*is_absorption*/) {
      return std::pair{Gap{Range::groups, is_above},
                       law.at_energy(energy, group, temperature_, density_)};
    });
  }

  Doubts const& doubts() const { return doubts_; }

 private:
  /// `guess_of` gives a law's gap and better guess.
  template <class GuessOf>
  void add(std::uint32_t group, double share, GuessOf const& guess_of) {
    double const absorption = absorption_(group, temperature_, density_);
    double const total = absorption + scattering_(group, temperature_, density_);
    auto const [absorption_gap, better_absorption] = guess_of(absorption_, true);
    auto const [scattering_gap, better_scattering] = guess_of(scattering_, false);
    double const first = doubt_between(absorption, better_absorption);
    double const second = doubt_between(total, absorption + better_scattering);
    doubts_[(first >= second ? absorption_gap : scattering_gap).index()] +=
        share * max(first, second);
  }

  Problem const& problem_;
  OpacityLaw const& absorption_;
  OpacityLaw const& scattering_;
  double temperature_;
  double density_;
  Doubts doubts_{};
};

/// Of each group in a black body's emission, with what lies beyond the groups in the end ones.
std::vector<double> planck_shares(Problem const& problem, double temperature) {
  std::vector<double> shares(problem.groups());
  double left = 1;
  for (std::size_t g = 0; g < shares.size(); ++g) {
    double const above =
        g + 1 < shares.size() ? planck_share_above(problem.bounds[g + 1], temperature) : 0;
    shares[g] = left - above;
    left = above;
  }
  return shares;
}

/// To two digits, away from the range that it bounds.
double rounded_outwards(double value, bool is_upper) {
  double const unit = std::pow(10, std::floor(std::log10(value)) - 1);
  return unit * (is_upper ? std::ceil(value / unit - 0.05) : std::floor(value / unit + 0.05));
}

}  // namespace

bool has_gaps(Material const& material) {
  return material.heat_table || material.absorption->has_gaps() || material.scattering->has_gaps();
}

double planck_share_below(double energy, double temperature) {
  return 1 - planck_share_above(energy, temperature);
}

double planck_share_above(double energy, double temperature) {
  double const x = energy / max(temperature, lowest_opacity_temperature);
  return x < planck::series_switch ? 1 - planck::below(x).flux : planck::above(x).flux;
}

Doubts opacity_doubts(Problem const& problem, Material const& material, double temperature) {
  DoubtSum sum(problem, material, temperature);
  std::vector<double> const shares = planck_shares(problem, temperature);
  for (std::uint32_t g = 0; g < shares.size(); ++g) sum.add_group(g, shares[g]);
  if (!problem.bounds.empty() && problem.group_settings.extends) {
    // These are about the mean photon energies of the two tails.
    double const mean = 3.8 * max(temperature, lowest_opacity_temperature);
    double const low = problem.bounds.front();
    double const high = problem.bounds.back();
    sum.add_tail(false, min(0.7 * low, mean), planck_share_below(low, temperature));
    sum.add_tail(true, max(high + mean / 3, mean), planck_share_above(high, temperature));
  }
  return sum.doubts();
}

Doubts opacity_doubts(Problem const& problem, Material const& material,
                      std::span<double const> shares) {
  DoubtSum sum(problem, material, material.temperature);
  for (std::uint32_t g = 0; g < shares.size(); ++g) sum.add_group(g, shares[g]);
  return sum.doubts();
}

double mean_opacity(Problem const& problem, Material const& material, double temperature) {
  std::vector<double> const shares = planck_shares(problem, temperature);
  double mean = 0;
  for (OpacityLaw const* law : {material.absorption.get(), material.scattering.get()}) {
    for (std::uint32_t g = 0; g < shares.size(); ++g) {
      if (!(shares[g] > 1e-8)) continue;
      double const value = max((*law)(g, temperature, material.density),
                               law->continued_in_temperature(g, temperature, material.density));
      if (OpacityView::is_good(value)) mean += shares[g] * value;
    }
  }
  return mean;
}

double energy_beyond_table(Material const& material, double temperature) {
  if (!material.heat_table) return 0;
  Table const& table = *material.heat_table;
  double const edge = clamp(temperature, table.knots().front(), table.knots().back());
  if (edge == temperature || edge == 0 || table(edge) == 0) return 0;
  double const step = temperature > edge ? 1.01 : 1 / 1.01;
  double const exponent = std::log(table.continued(edge * step) / table(edge)) / std::log(step);
  double const power = 1 + clamp(exponent, -0.9, 10.0);
  double const ratio = temperature / edge;
  return table(edge) * edge * ((std::pow(ratio, power) - 1) / power - (ratio - 1));
}

InputError explain(Problem const& problem, Shortfall const& shortfall, std::optional<double> time) {
  Material const& material = problem.materials[shortfall.material];
  auto const [range, is_above] = shortfall.gap;
  bool const is_absorption =
      range == Range::absorption_energies || range == Range::absorption_temperatures;
  OpacityLaw const& law = is_absorption ? *material.absorption : *material.scattering;
  double const temperature =
      max(is_above ? shortfall.hottest : shortfall.coldest, lowest_opacity_temperature);

  Location where;
  std::string name = fmt::format("the {} table", law.key());
  std::pair<double, double> ends;
  double needed = temperature;
  if (range == Range::groups) {
    where = problem.group_settings.where;
    name = "the groups";
    ends = {problem.bounds.front(), problem.bounds.back()};
    needed *= is_above ? 15 : 0.2;  // which leave out 2e-4 and 4e-4 of a black body's emission
  } else if (shortfall.gap.is_in_energy()) {
    where = law.input().where(law.key());
    ends = law.energies();
    needed = is_above ? problem.bounds.back() : problem.bounds.front();
  } else if (shortfall.gap.is_in_capacity()) {
    where = material.heat_capacity_at;
    name = "the heat capacity's table";
    ends = {material.heat_table->knots().front(), material.heat_table->knots().back()};
  } else {
    where = law.input().where(law.key());
    ends = law.temperatures();
  }
  auto& [low, high] = ends;
  char const* const axis = shortfall.gap.is_in_energy() ? "photon energies" : "temperatures";
  std::string const cause = fmt::format(
      "{} cover{} only {} from {:.4g} to {:.4g} keV, and with temperatures {} to {:.3g} keV that "
      "leaves {:.0f}% of the energy in doubt{}",
      name, range == Range::groups ? "" : "s", axis, low, high, is_above ? "up" : "down",
      temperature, 100 * min(shortfall.share, 1.0), time ? fmt::format(" by {:g} ns", *time) : "");
  (is_above ? high : low) = rounded_outwards(needed, is_above);
  return {where, cause,
          fmt::format("cover the range from {:.4g} to {:.4g} keV{}, or raise "
                      "convergence.max_uncovered{} to let the edge values hold",
                      low, high, time && is_above ? " or more" : "",
                      time && *time < problem.time->end ? ", and add --restart," : "")};
}

}  // namespace fluence::radiation
