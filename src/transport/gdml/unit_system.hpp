#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

/// GDML computes in CLHEP's system of units, in which the millimetre, nanosecond, MeV, positron
/// charge, kelvin, mole and radian are 1.
namespace fluence::transport::gdml {

/// A kind of quantity that Fluence takes from GDML.
enum class Dimension { length, angle, energy, density, molar_mass, temperature, pressure };

/// A noun for messages.
std::string_view name_of(Dimension dimension);

/// The unit that the schema gives to a value that has none.
std::string_view default_unit(Dimension dimension);

/// Converts from CLHEP's system to cm, rad, MeV, g/cm^3, g/mol, K or Pa.
double to_fluence(double value, Dimension dimension);

struct Unit {
  double size = 1;
  std::optional<Dimension> dimension;
};

/// What a `unit` attribute may name. The case of a symbol matters, and that of a word does not.
std::optional<Unit> find_unit(std::string_view name);
std::vector<std::string> unit_names(Dimension dimension);

/// The units and constants that every expression may use.
std::optional<double> find_built_in(std::string_view name);
std::vector<std::string> built_in_names();

/// What an expression may also use where the file has no such name: the other units, and ROOT's
/// constants.
std::optional<double> find_further_constant(std::string_view name);

}  // namespace fluence::transport::gdml
