#pragma once

#include <memory>
#include <string>
#include <vector>

#include "radiation/problem/bytecode.hpp"

namespace fluence::radiation {

/// A user's formula in one variable, T or t, and perhaps the photon energy E. Copies share the
/// program, so they are cheap.
class Formula {
 public:
  /// Throws std::invalid_argument with the cause, worded to follow the name of the key.
  Formula(std::string const& text, std::string const& variable);

  /// A copy in which E has this value.
  Formula at_energy(double energy) const;

  double operator()(double variable) const;

  Span<postfix::Instruction const> program() const { return InPlace{}(*program_); }
  double energy() const { return energy_; }

  bool uses_variable() const { return uses_variable_; }
  bool uses_energy() const { return uses_energy_; }

  /// The numbers written in it, without their signs.
  std::vector<double> const& numbers() const { return numbers_; }

 private:
  using Program = std::vector<postfix::Instruction>;

  Program compile(std::string const& text, std::string const& variable);
  void scan(std::string const& text, std::string const& variable, mu::Parser const& parser);

  std::shared_ptr<Program const> program_;
  double energy_ = 0;
  bool uses_variable_ = false;
  bool uses_energy_ = false;
  std::vector<double> numbers_;
};

}  // namespace fluence::radiation
