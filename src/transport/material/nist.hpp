#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "transport/material/material.hpp"

/// The elements and materials that GDML files may use without defining them.
namespace fluence::transport {

/// The material that Geant4 predefines under `name`, such as "G4_WATER" or "G4_Pb".
std::optional<Material> nist_material(std::string_view name);

/// Every name that nist_material knows.
std::vector<std::string> nist_material_names();

/// Z for a chemical symbol such as "Pb", up to max_atomic_number.
std::optional<int> atomic_number(std::string_view symbol);

/// The molar mass in g/mol of the natural mix of isotopes or, where there is none, of a long-lived
/// isotope. Z is from 1 to max_atomic_number.
double natural_molar_mass(int z);

}  // namespace fluence::transport
