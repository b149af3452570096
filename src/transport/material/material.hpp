#pragma once

#include <optional>
#include <string>
#include <vector>

#include "transport/material/property_table.hpp"

namespace fluence::transport {

/// The heaviest element with physics data.
inline constexpr int max_atomic_number = 98;

enum class MatterState { unspecified, solid, liquid, gas };

/// An element's share of a material.
struct Constituent {
  int z = 0;
  double molar_mass = 0;  ///< g/mol
  double mass_fraction = 0;
};

/// A material as a user describes it.
struct MaterialRecipe {
  std::string name;
  double density = 0;  ///< g/cm^3
  std::vector<Constituent> constituents;
  MatterState state = MatterState::unspecified;
  double temperature = 293.15;                           ///< K
  double pressure = 101325;                              ///< Pa
  std::optional<double> mean_excitation = std::nullopt;  ///< MeV
};

/// Sternheimer's parameters for the polarisation of the medium.
struct DensityEffect {
  double c = 0;
  double x0 = 0;
  double x1 = 0;
  double a = 0;
  double m = 0;
  double delta0 = 0;

  /// The correction delta at x = log10(beta gamma).
  double operator()(double x) const;
};

/// A material with the bulk properties that the physics models need.
struct Material {
  std::string name;
  double density = 0;                     ///< g/cm^3
  std::vector<Constituent> constituents;  ///< mass fractions sum to 1
  double electron_density = 0;            ///< 1/cm^3
  double radiation_length = 0;            ///< cm
  double mean_excitation = 0;             ///< MeV
  DensityEffect density_effect;
  std::string address = {};  ///< the `0x...` suffix that its file adds to the name
  PropertyTable properties = {};
  double temperature = 293.15;  ///< K

  /// Atoms of one constituent per cm^3.
  double atom_density(Constituent const& constituent) const;
};

/// Derives the bulk properties. The recipe has a positive density and at least one constituent.
Material make_material(MaterialRecipe const& recipe);

}  // namespace fluence::transport
