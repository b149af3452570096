#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace fluence::io {

enum class Dimension {
  length,
  energy,
  magnetic_field,
  angle,
  time,
  temperature,
  memory,
  length_per_energy,
  opacity,          ///< in 1/cm
  heat_capacity,    ///< in GJ/cm^3/keV
  power_density,    ///< in GJ/cm^3/ns
  density,          ///< in g/cm^3
  number_density,   ///< in 1/cm^3
  mass_opacity,     ///< in cm^2/g
  specific_heat,    ///< in GJ/g/keV
  energy_density,   ///< in GJ/cm^3
  specific_energy,  ///< in GJ/g
  flux,             ///< in GJ/cm^2/ns
  spectral_flux     ///< in GJ/cm^2/ns/keV
};

/// Reads numbers with units, such as "-22 0 0 cm", "10*GeV" or "1 mm, 2 cm", into Fluence's units
/// or the one named `wanted`. That takes one step, so "0.01 keV" and "10 eV" are both exactly 0.01
/// keV. Throws std::invalid_argument with the cause, worded to follow the name of the key.
std::vector<double> parse_quantity(std::string_view text, Dimension dimension,
                                   std::string_view wanted = {});

/// The size of a unit, by its name. Converts and throws as `parse_quantity` does.
double unit_value(std::string_view name, Dimension dimension, std::string_view wanted = {});

/// The same, or none if that is no unit of the dimension.
std::optional<double> find_unit(std::string_view name, Dimension dimension,
                                std::string_view wanted = {});

/// Whether this names a unit of any dimension.
bool is_unit(std::string_view name);

/// The usual spellings of the units of a dimension, as a list for messages.
std::string unit_names(Dimension dimension);

}  // namespace fluence::io
