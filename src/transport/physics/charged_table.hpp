#pragma once

#include "core/span.hpp"
#include "core/units.hpp"
#include "transport/physics/grid.hpp"

namespace fluence::transport {

/// From 122 eV to 134 TeV, with 53 bins in a decade.
using ChargedGrid = OctaveGrid<4, -13, 27>;

/// Macroscopic cross sections, in 1/cm.
struct ChargedCrossSections {
  double ionisation = 0;
  double bremsstrahlung = 0;
  double annihilation = 0;

  FLUENCE_FUNCTION double total() const { return ionisation + bremsstrahlung + annihilation; }
};

/// What an electron or positron of some energy needs to plan a step.
struct Slowing {
  double range = 0;          ///< under the continuous loss alone
  double inverse_loss = 0;   ///< cm/MeV
  double transport_mfp = 0;  ///< the first transport mean free path
  double majorant = 0;       ///< the greatest total cross section down to 80% of the energy
};

struct alignas(32) ChargedRow {
  Slowing slowing;
  ChargedCrossSections cross_sections;
};

/// One species in one medium. Entries are linear in energy within a bin, except that the range is
/// the exact integral of the inverse loss; so range and energy invert each other to rounding.
struct ChargedTable {
  Span<ChargedRow const> rows;  ///< one for each edge of ChargedGrid

  FLUENCE_FUNCTION Slowing slowing(double energy) const {
    std::uint32_t const bin = ChargedGrid::bin(energy);
    Slowing const& low = rows[bin].slowing;
    Slowing const& high = rows[bin + 1].slowing;
    double const excess = max(energy - ChargedGrid::edge(bin), 0.0);
    double const part = excess * ChargedGrid::inverse_width(bin);
    double const inverse_loss = interpolate(low.inverse_loss, high.inverse_loss, part);
    return {low.range + 0.5 * excess * (low.inverse_loss + inverse_loss), inverse_loss,
            interpolate(low.transport_mfp, high.transport_mfp, part),
            interpolate(low.majorant, high.majorant, part)};
  }

  FLUENCE_FUNCTION ChargedCrossSections cross_sections(double energy) const {
    std::uint32_t const bin = ChargedGrid::bin(energy);
    ChargedCrossSections const& low = rows[bin].cross_sections;
    ChargedCrossSections const& high = rows[bin + 1].cross_sections;
    double const part = max(energy - ChargedGrid::edge(bin), 0.0) * ChargedGrid::inverse_width(bin);
    return {interpolate(low.ionisation, high.ionisation, part),
            interpolate(low.bremsstrahlung, high.bremsstrahlung, part),
            interpolate(low.annihilation, high.annihilation, part)};
  }

  /// The energy at which the range is `range`; it is no more than `ceiling`.
  FLUENCE_FUNCTION double energy_at_range(double range, double ceiling) const {
    std::uint32_t const bin =
        last_not_above(range, ChargedGrid::bin(ceiling) + 1,
                       [&](std::uint32_t i) { return rows[i].slowing.range; });
    Slowing const& low = rows[bin].slowing;
    double const excess = range - low.range;
    if (excess < 0) return ChargedGrid::edge(0) * square(range / low.range);
    double const slope =
        (rows[bin + 1].slowing.inverse_loss - low.inverse_loss) * ChargedGrid::inverse_width(bin);
    double const root = std::sqrt(square(low.inverse_loss) + 2 * slope * excess);
    return min(ChargedGrid::edge(bin) + 2 * excess / (low.inverse_loss + root), ceiling);
  }

  /// The mean continuous loss over a path that is shorter than the range.
  FLUENCE_FUNCTION double mean_loss(double energy, Slowing const& start, double length) const {
    double const linear = length / start.inverse_loss;
    if (linear <= 0.01 * energy) return linear;
    return energy - energy_at_range(start.range - length, energy);
  }
};

/// The longest step that keeps the continuous loss gradual: a fifth of the range at high energies,
/// growing smoothly to all of the last millimetre.
FLUENCE_FUNCTION double loss_step_limit(double range) {
  constexpr double share = 0.2;
  constexpr double final_range = 1 * units::mm;
  if (range <= final_range) return range;
  return share * range + final_range * (1 - share) * (2 - final_range / range);
}

}  // namespace fluence::transport
