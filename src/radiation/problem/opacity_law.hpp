#pragma once

#include <span>

#include "io/input.hpp"
#include "radiation/material/opacity.hpp"
#include "radiation/problem/formula.hpp"

namespace fluence::radiation {

/// The absorption or scattering that one key gives, and the tables behind its OpacityView.
class OpacityLaw {
 public:
  /// A formula for each group, or one for all.
  OpacityLaw(io::Section input, std::string key, std::vector<Formula> const& formulas);

  /// Values at ascending temperatures, for one group after another, or once for all.
  OpacityLaw(io::Section input, std::string key, std::vector<double> knots,
             std::vector<double> values);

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
};

}  // namespace fluence::radiation
