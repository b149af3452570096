#pragma once

#include "radiation/problem/properties.hpp"

namespace fluence::radiation {

/// Reads the `spectrum` of a boundary, a table in E or in t and E, as the flux in each group.
Source read_spectral_flux(io::Section const& input, Problem& problem);

}  // namespace fluence::radiation
