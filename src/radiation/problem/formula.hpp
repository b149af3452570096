#pragma once

#include <memory>
#include <string>
#include <vector>

namespace fluence::radiation {

/// A user's formula in one variable, T or t, and perhaps the photon energy E. Copies share the
/// parsed form, so they are cheap, but must stay on one thread.
class Formula {
 public:
  /// Throws std::invalid_argument with the cause, worded to follow the name of the key.
  Formula(std::string const& text, std::string const& variable);

  /// A copy in which E has this value.
  Formula at_energy(double energy) const;

  double operator()(double variable) const;

  bool uses_variable() const { return uses_variable_; }
  bool uses_energy() const { return uses_energy_; }

  /// The numbers written in it, without their signs.
  std::vector<double> const& numbers() const { return numbers_; }

 private:
  struct Parsed;

  void scan(std::string const& text, std::string const& variable);

  std::shared_ptr<Parsed> parsed_;  ///< none for a plain number
  double constant_ = 0;
  double energy_ = 0;
  bool uses_variable_ = false;
  bool uses_energy_ = false;
  std::vector<double> numbers_;
};

}  // namespace fluence::radiation
