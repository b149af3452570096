#include "transport/material/element_data.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "core/math.hpp"
#include "core/units.hpp"
#include "transport/material/table_text.hpp"

namespace fluence::transport {
namespace {

using detail::read_once;
using detail::TableRow;

/// A positive function given at points, which are joined by straight lines on log-log axes.
/// Two points with the same x make a jump.
struct Curve {
  struct Point {
    double x = 0;
    double y = 0;
  };
  std::vector<Point> points;

  /// The value at a jump is the one on its right. Beyond the ends, the outer lines continue.
  double operator()(double x) const {
    auto const above =
        std::ranges::upper_bound(points.begin() + 1, points.end() - 1, x, {}, &Point::x);
    Point const low = *(above - 1);
    return low.y * std::pow(above->y / low.y, std::log(x / low.x) / std::log(above->x / low.x));
  }
};

Curve read_curve(std::string_view table, int z, double y_unit) {
  Curve curve;
  for (TableRow const& row : detail::element_rows(table, z)) {
    curve.points.push_back({row.number(0) * units::kev, row.number(1) * y_unit});
  }
  return curve;
}

Curve read_photoelectric(int z) { return read_curve(embedded::photoelectric, z, units::barn); }
Curve read_rayleigh(int z) { return read_curve(embedded::rayleigh, z, units::barn); }
Curve read_form_factor(int z) { return read_curve(embedded::form_factor, z, 1); }
Curve read_incoherent(int z) { return read_curve(embedded::incoherent, z, 1); }

/// The energy dependence of the K shell's photoelectric cross section far above its edge: Hubbell's
/// fit to Pratt's results, from NSRDS-NBS 29 (1969). It tends to 1/E.
double high_energy_shape(int z, double energy) {
  struct Term {
    double a, b, c, power;
  };
  constexpr std::array<Term, 4> terms{{{1.6268e-9, -2.683e-12, 4.173e-2, 1},
                                       {1.5274e-9, -5.110e-13, 1.027e-2, 2},
                                       {1.1330e-9, -2.177e-12, 2.013e-2, 3.5},
                                       {-9.12e-11, 0, 0, 4}}};
  double sum = 0;
  for (auto const& [a, b, c, power] : terms) {
    sum += (a + b * z) / (1 + c * z) * std::pow(energy / units::mev, -power);
  }
  return sum;
}

/// By the midpoint rule in the logarithm of the versine, 1 - cos(theta).
double integrate_incoherent(int z, double energy) {
  constexpr double step = 0.05;
  double const k = energy / electron_mass;
  double sum = 0;
  for (int i = 0; i * step < 10 + std::log1p(k); ++i) {
    double const versine = 2 * std::exp(-(i + 0.5) * step);
    double const kept = 1 / (1 + k * versine);
    double const transfer = energy * std::sqrt(square(1 - kept) + 2 * kept * versine);
    sum += versine * square(kept) * (kept + 1 / kept - versine * (2 - versine)) *
           incoherent_function(z, transfer);
  }
  return pi * square(electron_radius) * sum * step;
}

/// From 100 eV to over 100 TeV. The points thin out as the curve straightens.
Curve tabulate_incoherent(int z) {
  Curve curve;
  double energy = 100 * units::ev;
  while (energy < 200 * units::tev) {
    curve.points.push_back({energy, integrate_incoherent(z, energy)});
    energy *= energy < 100 * units::mev ? 1.1 : 1.5;
  }
  return curve;
}

void append_numbers(TableRow const& row, double unit, std::vector<double>& numbers) {
  for (std::size_t i = 0; i < row.words.size(); ++i) numbers.push_back(row.number(i) * unit);
}

SeltzerBerger read_seltzer_berger(int z) {
  std::string_view const table = embedded::seltzer_berger;
  auto const grids = detail::table_rows(table.substr(0, table.find('[')));

  SeltzerBerger spectra;
  append_numbers(grids.at(0), units::mev, spectra.energies);
  append_numbers(grids.at(1), 1, spectra.fractions);
  for (TableRow const& row : detail::element_rows(table, z)) {
    append_numbers(row, 1e-3 * units::barn, spectra.values);
  }
  return spectra;
}

}  // namespace

double photoelectric_cross_section(int z, double energy) {
  auto const& curve = read_once<Curve, read_photoelectric>(z);
  auto const last = curve.points.back();
  if (energy <= last.x) return curve(energy);
  return last.y * high_energy_shape(z, energy) / high_energy_shape(z, last.x);
}

std::vector<AbsorptionEdge> absorption_edges(int z) {
  auto const& curve = read_once<Curve, read_photoelectric>(z);
  auto const& points = curve.points;
  std::vector<AbsorptionEdge> edges;
  for (std::size_t i = points.size() - 1; i > 0; --i) {
    auto const [edge, outer] = points[i - 1];
    if (edge != points[i].x) continue;
    // A shell's share is least right at its edge, so it is taken some way above, where the outer
    // shells have gone on falling as they did below.
    double const above =
        min(1.5 * edge, edges.empty() ? infinity : edges.back().energy * (1 - 1e-9));
    double const slope = min(std::log(outer / curve(0.99 * edge)) / -std::log(0.99), 0.0);
    double const share = 1 - outer * std::pow(above / edge, slope) / curve(above);
    edges.push_back({edge, max(share, 1 - outer / points[i].y)});
  }
  return edges;
}

double rayleigh_cross_section(int z, double energy) {
  auto const& curve = read_once<Curve, read_rayleigh>(z);
  auto const last = curve.points.back();
  // Once the form factor confines scattering to small angles, only the solid angle changes.
  return energy <= last.x ? curve(energy) : last.y * square(last.x / energy);
}

double form_factor(int z, double q) {
  auto const& curve = read_once<Curve, read_form_factor>(z);
  auto const first = curve.points.front();
  // Any charge distribution has F = Z (1 - q^2 <r^2> / 6) at small q.
  return q >= first.x ? curve(q) : z - (z - first.y) * square(q / first.x);
}

double incoherent_function(int z, double q) {
  auto const& curve = read_once<Curve, read_incoherent>(z);
  auto const first = curve.points.front();
  if (q < first.x) return first.y * square(q / first.x);
  return q < curve.points.back().x ? curve(q) : z;
}

double incoherent_cross_section(int z, double energy) {
  return read_once<Curve, tabulate_incoherent>(z)(energy);
}

SeltzerBerger const& seltzer_berger(int z) {
  return read_once<SeltzerBerger, read_seltzer_berger>(z);
}

}  // namespace fluence::transport
