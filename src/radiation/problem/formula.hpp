#pragma once

#include <memory>
#include <span>
#include <string>
#include <vector>

#include "io/quantity.hpp"
#include "radiation/problem/bytecode.hpp"

namespace fluence::radiation {

/// A user's formula in one variable, T, t or x, and perhaps the photon energy E and some further
/// parameters. Copies share the program, so they are cheap.
class Formula {
 public:
  /// `result` is what it gives, and a unit of that may follow it. Throws std::invalid_argument with
  /// the cause, worded to follow the name of the key.
  Formula(std::string const& text, std::string const& variable, io::Dimension result,
          std::vector<std::string> const& parameters = {});

  /// A copy in which E has this value.
  Formula at_energy(double energy) const;

  double operator()(double variable, std::span<double const> parameters = {}) const;

  Span<postfix::Instruction const> program() const { return InPlace{}(*program_); }
  double energy() const { return energy_; }

  bool uses_variable() const { return uses_variable_; }
  bool uses_energy() const { return uses_energy_; }
  bool uses_parameters() const { return uses_parameters_; }

  /// The numbers written in it, without their signs, and each times the units that it has.
  std::vector<double> const& numbers() const { return numbers_; }

 private:
  using Program = std::vector<postfix::Instruction>;

  Program compile(std::string const& text, std::string const& variable, io::Dimension result,
                  std::vector<std::string> const& parameters);

  std::shared_ptr<Program const> program_;
  double energy_ = 0;
  bool uses_variable_ = false;
  bool uses_energy_ = false;
  bool uses_parameters_ = false;
  std::vector<double> numbers_;
};

}  // namespace fluence::radiation
