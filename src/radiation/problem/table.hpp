#pragma once

#include "radiation/material/curve.hpp"
#include "radiation/problem/problem.hpp"

namespace fluence::radiation {

/// A log-log curve that goes on beyond its knots as between the last two. One that has reached 0
/// stays there.
double continued(CurveView const& curve, double x);

/// A curve that holds its own numbers.
class Table {
 public:
  using Scale = CurveView::Scale;

  Table(std::vector<double> knots, std::vector<double> values, Scale scale)
      : knots_(std::move(knots)), values_(std::move(values)), scale_(scale) {}

  double operator()(double x) const {
    return CurveView{InPlace{}(knots_), InPlace{}(values_), scale_}(x);
  }

  /// The same, but beyond the knots it goes on as between the last two.
  double continued(double x) const {
    return radiation::continued({InPlace{}(knots_), InPlace{}(values_), scale_}, x);
  }

  std::vector<double> const& knots() const { return knots_; }
  std::vector<double> const& values() const { return values_; }

 private:
  std::vector<double> knots_;
  std::vector<double> values_;
  Scale scale_;
};

/// A user's table, none of whose numbers is negative.
struct Grid {
  std::vector<double> knots;           ///< ascending temperatures or times
  std::vector<double> energies;        ///< ascending; empty if there is no E axis
  std::vector<double> values;          ///< by density, knot and energy
  std::vector<double> densities = {};  ///< ascending; empty if there is no rho axis
  bool is_per_mass = false;            ///< whether the values' unit is

  /// Without the rho axis.
  Grid at_density(double density) const;
};

/// Reads `{ table = "file.csv" }` or `{ T = [...], E = [...], rho = [...], values = [...] }`, in
/// which `variable` takes the place of T. The values are of `dimension`, or by their unit of its
/// counterpart per mass. Adds any file to the problem's.
Grid read_grid(io::Section const& table, std::string const& variable, io::Dimension dimension,
               Problem& problem);

/// The same for a key that cannot depend on E.
Table read_curve(io::Section const& input, std::string const& key, std::string const& variable,
                 io::Dimension dimension, Table::Scale scale, Problem& problem);

}  // namespace fluence::radiation
