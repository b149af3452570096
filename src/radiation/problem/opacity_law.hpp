#pragma once

#include <span>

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
};

/// The absorption or scattering that one key gives, and the tables behind its OpacityView.
class OpacityLaw {
 public:
  /// A formula for each group, or one for all.
  OpacityLaw(io::Section input, std::string key, std::vector<Formula> const& formulas,
             OpacitySpectrum spectrum = {});

  /// Values at ascending temperatures, for one group after another, or once for all.
  OpacityLaw(io::Section input, std::string key, std::vector<double> knots,
             std::vector<double> values, OpacitySpectrum spectrum = {});

  /// In 1/cm, unchecked.
  double operator()(std::uint32_t group, double temperature) const {
    return view(InPlace{})(group, temperature);
  }

  /// The same, but a table goes on beyond its temperatures as between the last two.
  double continued_in_temperature(std::uint32_t group, double temperature) const;

  /// The value at a photon energy beyond an end group, or beyond a table's energies. A formula
  /// gives it, and a table or a list goes on as between its last two.
  double at_energy(double energy, std::uint32_t group, double temperature) const;

  /// The first and last of a table. Without one they are 0 and infinity.
  std::pair<double, double> temperatures() const;
  std::pair<double, double> energies() const;

  bool is_list() const { return !spectrum_.list_energies.empty(); }
  bool varies_by_group() const { return spectrum_.formula || spectrum_.grid || is_list(); }

  /// Whether there are temperatures or photon energies at which it may be given wrongly.
  bool has_gaps() const { return knots_.size() > 1 || varies_by_group(); }

  io::Section const& input() const { return input_; }
  std::string const& key() const { return key_; }
  OpacitySpectrum const& spectrum() const { return spectrum_; }

  /// Fills in each group's opacity, in 1/cm, at a temperature from 0, and checks it.
  void fill(double temperature, std::span<double> groups) const;

  /// Throws InputError if the view has given a bad value.
  void check(std::uint32_t group, double temperature, double value) const;

  /// Whether it is known to be 0 in every group, whatever the temperature.
  bool is_zero() const { return knots_.size() == 1 && values_ == std::vector(values_.size(), 0.0); }

  /// `place` is InPlace, an exec::Uploader or an exec::Measurer.
  template <class Place>
  OpacityView view(Place&& place) const {
    return {place(formulas_), place(code_), place(knots_), place(values_)};
  }

 private:
  io::Section input_;
  std::string key_;
  std::vector<GroupFormula> formulas_;
  std::vector<postfix::Instruction> code_;
  std::vector<double> knots_;
  std::vector<double> values_;
  OpacitySpectrum spectrum_;
};

}  // namespace fluence::radiation
