#pragma once

#include <memory>
#include <string>
#include <vector>

#include "io/quantity.hpp"
#include "radiation/problem/bytecode.hpp"

namespace fluence::radiation {

/// A user's formula in one variable, T or t, and perhaps the photon energy E. Copies share the
/// program, so they are cheap.
class Formula {
 public:
  /// `result` is what it gives, and a unit of that may follow it. Throws std::invalid_argument with
  /// the cause, worded to follow the name of the key.
  Formula(std::string const& text, std::string const& variable, io::Dimension result);

  /// A copy in which E has this value.
  Formula at_energy(double energy) const;

  double operator()(double variable) const;

  Span<postfix::Instruction const> program() const { return InPlace{}(*program_); }
  double energy() const { return energy_; }

  bool uses_variable() const { return uses_variable_; }
  bool uses_energy() const { return uses_energy_; }

  /// The numbers written in it, without their signs, and each times the units that it has.
  std::vector<double> const& numbers() const { return numbers_; }

 private:
  using Program = std::vector<postfix::Instruction>;

  Program compile(std::string const& text, std::string const& variable, io::Dimension result);

  std::shared_ptr<Program const> program_;
  double energy_ = 0;
  bool uses_variable_ = false;
  bool uses_energy_ = false;
  std::vector<double> numbers_;
};

}  // namespace fluence::radiation
