#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "io/quantity.hpp"

namespace fluence::radiation {

/// A user's formula as muparser reads it: in cm, ns, keV and GJ, with numbers in place of units.
struct FormulaText {
  std::string text;
  std::vector<double> numbers;  ///< those written in it, and each times the units that it has
  bool uses_variable = false;
  bool uses_energy = false;
  bool uses_parameters = false;
};

/// `names` are those of the functions and constants, in lower case. A unit of `result` may follow
/// the formula. Throws std::invalid_argument with the cause, worded to follow the name of the key.
FormulaText rewrite_formula(std::string_view text, std::string const& variable,
                            std::vector<std::string> const& parameters, io::Dimension result,
                            std::vector<std::string> const& names);

/// Whether a formula or a quantity is followed by a unit of this dimension.
bool ends_in_unit(std::string_view text, io::Dimension dimension);

/// The unit in which the radiation solver takes a quantity, as the functions of io/ want it named.
inline std::string_view solver_unit(io::Dimension dimension) {
  return dimension == io::Dimension::temperature || dimension == io::Dimension::energy ? "keV" : "";
}

}  // namespace fluence::radiation
