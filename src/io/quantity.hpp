#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace fluence::io {

enum class Dimension { length, energy, magnetic_field, angle };

/// Reads numbers that share a unit, such as "-22 0 0 cm" or "10GeV", into Fluence's units. Throws
/// std::invalid_argument with the cause, worded to follow the name of the key.
std::vector<double> parse_quantity(std::string_view text, Dimension dimension);

/// The usual spellings of the units of a dimension, as a list for messages.
std::string unit_names(Dimension dimension);

}  // namespace fluence::io
