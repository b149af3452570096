#pragma once

#include <span>

#include "core/units.hpp"
#include "io/input.hpp"
#include "radiation/material/opacity.hpp"
#include "radiation/problem/formula.hpp"
#include "radiation/problem/table.hpp"

namespace fluence::radiation {

/// How an opacity was given as a function of the photon energy, before it was put into groups.
struct OpacitySpectrum {
  std::optional<Formula> formula = {};     ///< in E, for all groups
  std::optional<Grid> grid = {};           ///< with an axis for E
  std::vector<double> list_energies = {};  ///< of the groups, if a list has a value for each
  std::pair<double, double> energies{0, infinity};  ///< that the grid covers

  /// The same opacity for a problem with other groups; null if it is a list, or alike in all.
  std::function<OpacityLaw(Problem const&)> regroup = {};
};

/// Values by density, group and temperature. One group may stand for all.
struct OpacityTable {
  std::vector<double> knots;  ///< ascending temperatures
  std::vector<double> values;
  std::vector<double> densities = {};  ///< ascending; none if the values hold at any
  bool is_per_mass = false;
};

/// The absorption or scattering that one key gives, and the tables behind its OpacityView.
class OpacityLaw {
 public:
  /// A formula in T and rho for each group, or one for all.
  OpacityLaw(io::Section input, std::string key, std::vector<Formula> const& formulas,
             bool is_per_mass, OpacitySpectrum spectrum = {});

  OpacityLaw(io::Section input, std::string key, OpacityTable table, OpacitySpectrum spectrum = {});

  /// In 1/cm, unchecked.
  double operator()(std::uint32_t group, double temperature, double density) const {
    return view(InPlace{})(group, temperature, density);
  }

  /// The same, but a table goes on beyond its temperatures as between the last two.
  double continued_in_temperature(std::uint32_t group, double temperature, double density) const;

  /// The value at a photon energy beyond an end group, or beyond a table's energies. A formula
  /// gives it, and a table or a list goes on as between its last two.
  double at_energy(double energy, std::uint32_t group, double temperature, double density) const;

  /// The first and last of a table. Without one they are 0 and infinity.
  std::pair<double, double> temperatures() const;
  std::pair<double, double> energies() const { return spectrum_.energies; }

  bool uses_density() const { return uses_density_; }
  std::vector<double> const& densities() const { return table_.densities; }

  bool is_list() const { return !spectrum_.list_energies.empty(); }
  bool varies_by_group() const { return spectrum_.formula || spectrum_.grid || is_list(); }

  /// Whether there are temperatures or photon energies at which it may be given wrongly.
  bool has_gaps() const { return table_.knots.size() > 1 || varies_by_group(); }

  io::Section const& input() const { return input_; }
  std::string const& key() const { return key_; }
  OpacitySpectrum const& spectrum() const { return spectrum_; }

  /// Fills in each group's opacity, in 1/cm, at a temperature from 0, and checks it.
  void fill(double temperature, double density, std::span<double> groups) const;

  /// Throws InputError if the view has given a bad value.
  void check(std::uint32_t group, double temperature, double value) const;

  /// Whether it is known to be 0 in every group, whatever the temperature.
  bool is_zero() const {
    return table_.knots.size() == 1 && table_.values == std::vector(table_.values.size(), 0.0);
  }

  /// `place` is InPlace, an exec::Uploader or an exec::Measurer.
  template <class Place>
  OpacityView view(Place&& place) const {
    return {place(formulas_),    place(code_),         place(table_.densities),
            place(table_.knots), place(table_.values), table_.is_per_mass};
  }

 private:
  io::Section input_;
  std::string key_;
  std::vector<GroupFormula> formulas_;
  std::vector<postfix::Instruction> code_;
  OpacityTable table_;
  OpacitySpectrum spectrum_;
  bool uses_density_;
};

}  // namespace fluence::radiation
