#pragma once

#include <vector>

#include "radiation/state/state.hpp"

/// The exchange of energy between radiation and matter, corner by corner.
namespace fluence::radiation {

/// Gives each corner the temperature of its zone.
void set_temperatures(StateView const& state, std::vector<double> const& of_zones);

/// Sets each corner's scalar flux to that of a black body at its temperature.
void set_equilibrium_flux(StateView const& state);

/// Notes the matter's temperature and energy as those at the start of a step.
void keep_matter(StateView const& state);

/// Goes back to that temperature, after a step that failed.
void restore_matter(StateView const& state);

/// Solves for the temperature that goes with the scalar flux; a steady solve
/// keeps its own. Then puts the sweep's isotropic source in `work`, and starts the corners'
/// `change` so that the sweep completes it.
void update_emission(StateView const& state, FluxExtrapolation const& extrapolation);

/// The GJ that this rank's corners lack, where they have absorbed more of a negative flux than they
/// had. They are at T = 0, and PositivityLimiter takes as much from the matter around.
double floor_energy(StateView const& state);

}  // namespace fluence::radiation
