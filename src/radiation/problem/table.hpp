#pragma once

#include <span>

#include "radiation/problem/problem.hpp"

namespace fluence::radiation {

/// Rows of values against ascending knots. Beyond the knots, the edge rows hold.
class Table {
 public:
  /// `log_log` falls back to linear between knots or values that are not both positive.
  enum class Scale { linear, log_log };

  Table(std::vector<double> knots, std::vector<double> rows, Scale scale);

  /// Fills in the first `row.size()` columns.
  void interpolate(double x, std::span<double> row) const;

  /// The first column.
  double operator()(double x) const;

  std::vector<double> const& knots() const { return knots_; }
  std::vector<double> const& values() const { return rows_; }
  std::size_t width() const { return rows_.size() / knots_.size(); }

 private:
  std::vector<double> knots_;
  std::vector<double> rows_;
  std::vector<double> logs_;  ///< of `rows_`; empty if the scale is linear
};

/// A user's table, none of whose numbers is negative.
struct Grid {
  std::vector<double> knots;     ///< ascending temperatures or times
  std::vector<double> energies;  ///< ascending; empty if there is no E axis
  std::vector<double> values;    ///< with E varying fastest
};

/// Reads `{ table = "file.csv" }` or `{ T = [...], E = [...], values = [...] }`, in which
/// `variable` takes the place of T. Adds any file to the problem's.
Grid read_grid(io::Section const& table, std::string const& variable, Problem& problem);

/// The same for a key that cannot depend on E.
Table read_curve(io::Section const& input, std::string const& key, std::string const& variable,
                 Table::Scale scale, Problem& problem);

}  // namespace fluence::radiation
