#pragma once

#include <array>

#include "core/error.hpp"
#include "radiation/problem/problem.hpp"

/// How much it matters that a material's tables, or the groups, end where they do.
///
/// Beyond a table its edge value holds, and beyond the groups the end group's opacity does. The
/// *doubt* is the relative difference between that value and a better guess: the formula's own, or
/// the power law through the last two points. So a table that ends flat leaves no doubt.
namespace fluence::radiation {

/// A range that may be too short.
enum class Range : std::uint8_t {
  groups,
  absorption_energies,
  scattering_energies,
  absorption_temperatures,
  scattering_temperatures,
  capacity_temperatures
};

/// What lies beyond one end of a range.
struct Gap {
  static constexpr std::size_t count = 12;

  Range range = Range::groups;
  bool is_above = false;

  static Gap at(std::size_t index) { return {static_cast<Range>(index / 2), index % 2 == 1}; }
  std::size_t index() const { return 2 * static_cast<std::size_t>(range) + (is_above ? 1 : 0); }
  bool is_in_energy() const { return range <= Range::scattering_energies; }
  bool is_in_capacity() const { return range == Range::capacity_temperatures; }
};

/// A number for each Gap.
using Doubts = std::array<double, Gap::count>;

/// Whether any of a material's doubts can be other than 0.
bool has_gaps(Material const& material);

/// The shares of a black body's emission below and above a photon energy.
double planck_share_below(double energy, double temperature);
double planck_share_above(double energy, double temperature);

/// The doubts about opacities in matter at `temperature`, as means over its own emission.
Doubts opacity_doubts(Problem const& problem, Material const& material, double temperature);

/// The same over the spectrum of a source, which gives these shares to the groups.
Doubts opacity_doubts(Problem const& problem, Material const& material,
                      std::span<double const> shares);

/// The Planck mean of absorption and scattering, in 1/cm, by the tables or by the better guess if
/// that is more. Bad values count as 0.
double mean_opacity(Problem const& problem, Material const& material, double temperature);

/// The energy, in GJ/cm^3, that the better guess of the heat capacity adds between the edge of its
/// table and a temperature beyond. It may be negative, and is 0 within the table.
double energy_beyond_table(Material const& material, double temperature);

/// A gap that matters.
struct Shortfall {
  std::uint32_t material = 0;
  Gap gap;
  double share = 0;  ///< of the energy, which is in doubt
  double coldest = 0;
  double hottest = 0;  ///< of the temperatures that need to be covered
};

/// Says where the range ends, and which is needed. `time` is that which the run has reached.
InputError explain(Problem const& problem, Shortfall const& shortfall, std::optional<double> time);

}  // namespace fluence::radiation
