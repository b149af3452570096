#pragma once

#include <cstdint>

#include "core/portable.hpp"
#include "core/units.hpp"

namespace fluence::transport {

/// The kinds of particle that are transported. Checkpoints hold these numbers.
enum class Species : std::uint8_t { electron, positron, photon, negative_muon, positive_muon };

inline constexpr std::uint32_t species_count = 5;

/// The first ones, which make up showers. A run without muons has room for these alone.
inline constexpr std::uint32_t shower_species_count = 3;

inline constexpr double muon_mass = 105.6583755 * units::mev;

/// The energies over which the physics holds.
inline constexpr double lowest_energy = 1 * units::kev;
inline constexpr double highest_energy = 100 * units::tev;

/// What becomes of a particle that has stopped.
enum class AtRest : std::uint8_t {
  nothing,
  annihilates,  ///< with an electron, which releases both rest masses
  decays,
  is_captured,  ///< by an atom
};

struct SpeciesProperties {
  double mass = 0;
  int charge = 0;
  int pdg_code = 0;
  double tracking_cut = 0;  ///< the energy at which it stops; lower in a thin gas (see Medium)
  AtRest at_rest = AtRest::nothing;
  /// What it brings beyond its kinetic energy. An electron's mass was in the matter already, so a
  /// positron brings two; and a muon brings its own, less the electron's or with the positron's.
  double rest_energy = 0;
};

/// The table of species. It is a function so that a kernel's look-up compiles to a few selections.
FLUENCE_FUNCTION constexpr SpeciesProperties properties_of(Species species) {
  switch (species) {
    case Species::electron:
      return {electron_mass, -1, 11, lowest_energy};
    case Species::positron:
      return {electron_mass, +1, -11, lowest_energy, AtRest::annihilates, 2 * electron_mass};
    case Species::negative_muon:
      return {muon_mass, -1, 13, lowest_energy, AtRest::is_captured, muon_mass - electron_mass};
    case Species::positive_muon:
      return {muon_mass, +1, -13, lowest_energy, AtRest::decays, muon_mass + electron_mass};
    default:
      return {0, 0, 22};
  }
}

FLUENCE_FUNCTION constexpr bool is_charged(Species species) {
  return properties_of(species).charge != 0;
}

FLUENCE_FUNCTION constexpr bool is_muon(Species species) { return species > Species::photon; }

/// Some species, as one bit for each.
using SpeciesSet = std::uint32_t;

template <class... Members>
FLUENCE_FUNCTION constexpr SpeciesSet species_set(Members... members) {
  return ((SpeciesSet{1} << static_cast<int>(members)) | ...);
}

FLUENCE_FUNCTION constexpr bool contains(SpeciesSet set, Species species) {
  return (set & species_set(species)) != 0;
}

inline constexpr SpeciesSet electron_species = species_set(Species::electron, Species::positron);
inline constexpr SpeciesSet muon_species =
    species_set(Species::negative_muon, Species::positive_muon);

}  // namespace fluence::transport
