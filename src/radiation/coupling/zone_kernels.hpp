#pragma once

#include <optional>

#include "radiation/model/monitor.hpp"
#include "radiation/state/flux_change.hpp"

/// Between a host code's arrays by zone and the solver's state. All arrays are on the device.
namespace fluence::radiation {

/// The first value that is not a number from 0 to `highest`.
std::optional<std::uint32_t> first_out_of_range(StateView const& state, Span<double> values,
                                                double highest);

bool differ(StateView const& state, Span<double> first, Span<double> second);

/// Takes one member of each zone's means.
enum class ZoneMean { temperature, material_energy, radiation_energy };
void pick_means(Span<ZoneMeans> means, ZoneMean member, Span<double> values);

/// The GJ that each zone's matter has gained between two sets of means.
void find_energy_gained(StateView const& state, Span<ZoneMeans> before, Span<ZoneMeans> after,
                        Span<double> energies);

/// The largest `relative_change` between them on any rank. All ranks call this together.
double find_largest_change(StateView const& state, Span<ZoneMeans> before, Span<ZoneMeans> after,
                           parallel::World const& world);

/// Gives the zones these mean temperatures, and keeps the slopes within them: a rise is added to
/// every corner, and a fall scales them all.
void move_temperatures(StateView const& state, Span<double> present, Span<double> wanted);

/// Fill in the factors and additions that bring the radiation from one energy density to another,
/// in each group or in their sum. A fall scales it. A rise in the sum has the spectrum by which a
/// black body would grow.
void plan_spectra(Span<double> present, Span<double> wanted, FluxChange const& change);
void plan_energies(StateView const& state, Span<double> present, Span<double> wanted,
                   FluxChange const& change);

/// The moments of isotropic radiation with these means.
void set_isotropic_moments(StateView const& state, Span<ZoneMeans> means,
                           Span<FluxMoments> moments);

/// In a mesh of fewer dimensions, an ordinate stands for all its images out of the mesh. This gives
/// the moments that those have together.
void unfold_moments(int dimensions, Span<FluxMoments> moments);

/// Each zone's mean flux, as 3 numbers, or its pressure, as 9.
void find_fluxes(StateView const& state, Span<FluxMoments> moments, Span<double> fluxes);
void find_pressures(StateView const& state, Span<FluxMoments> moments, Span<double> pressures);

/// Sets the force on each zone's matter, in g cm/ns^2. It adds the old force to `momenta` for
/// `old_time`, and the new one for `new_time`.
void add_impulses(Span<FluxMoments> moments, double old_time, double new_time, Span<double> forces,
                  Span<double> momenta);

}  // namespace fluence::radiation
