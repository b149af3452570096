#pragma once

#include "core/span.hpp"
#include "core/units.hpp"
#include "transport/physics/grid.hpp"
#include "transport/physics/processes.hpp"

/// What happens along a step is worked out in single precision. In a vacuum lengths reach 1e36 cm,
/// so the formulae here and in urban_*.hpp take ratios of them, and never products.
namespace fluence::transport {

/// From 122 eV to 134 TeV, with 53 bins in a decade.
using ChargedGrid = OctaveGrid<4, -13, 27>;

/// From 5e-20 to 1e36 cm.
using RangeGrid = OctaveGrid<4, -64, 120>;

using ChargedCrossSections = CrossSections<ChargedProcesses, float>;
using MuonCrossSections = CrossSections<MuonProcesses, float>;

/// What a charged particle of some energy needs to plan a step.
struct alignas(16) Slowing {
  float range = 0;          ///< under the continuous loss alone
  float inverse_loss = 0;   ///< cm/MeV
  float transport_mfp = 0;  ///< the first transport mean free path
  float majorant = 0;       ///< the greatest total cross section down to 80% of the energy
};

struct alignas(32) ChargedRow {
  Slowing slowing;
  ChargedCrossSections cross_sections;  ///< a muon's has only their total, as the first
};

/// One species in one medium. Entries are linear in energy within a bin, except that the range is
/// the exact integral of the inverse loss; so range and energy invert each other to rounding.
struct ChargedTable {
  Span<ChargedRow const> rows;                ///< one for each edge of ChargedGrid
  Span<std::uint16_t const> first_rows = {};  ///< of each bin of RangeGrid

  FLUENCE_FUNCTION Slowing slowing(float energy) const {
    std::uint32_t const bin = ChargedGrid::bin(energy);
    Slowing const low = rows[bin].slowing;
    Slowing const high = rows[bin + 1].slowing;
    float const excess = max(energy - ChargedGrid::edge(bin), 0.0F);
    float const part = excess * ChargedGrid::inverse_width(bin);
    float const inverse_loss = interpolate(low.inverse_loss, high.inverse_loss, part);
    return {low.range + 0.5F * excess * (low.inverse_loss + inverse_loss), inverse_loss,
            interpolate(low.transport_mfp, high.transport_mfp, part),
            interpolate(low.majorant, high.majorant, part)};
  }

  FLUENCE_FUNCTION ChargedCrossSections cross_sections(float energy) const {
    std::uint32_t const bin = ChargedGrid::bin(energy);
    float const part = max(energy - ChargedGrid::edge(bin), 0.0F) * ChargedGrid::inverse_width(bin);
    return ChargedCrossSections::between(rows[bin].cross_sections, rows[bin + 1].cross_sections,
                                         part);
  }

  FLUENCE_FUNCTION float energy_at_range(float range) const {
    std::uint32_t bin = first_rows[RangeGrid::bin(range)];
    while (bin + 1 < ChargedGrid::bins && rows[bin + 1].slowing.range <= range) ++bin;
    Slowing const low = rows[bin].slowing;
    if (range < low.range) return ChargedGrid::edge(0) * square(range / low.range);
    float const loss = 1 / low.inverse_loss;
    float const linear = (range - low.range) * loss;
    float const growth =
        (rows[bin + 1].slowing.inverse_loss * loss - 1) * ChargedGrid::inverse_width(bin);
    return ChargedGrid::edge(bin) + 2 * linear / (1 + std::sqrt(1 + 2 * growth * linear));
  }

  /// The mean continuous loss over a path that is shorter than the range.
  FLUENCE_FUNCTION float mean_loss(float energy, Slowing const& start, float length) const {
    float const linear = length / start.inverse_loss;
    if (linear <= 0.01F * energy) return linear;
    return energy - energy_at_range(start.range - length);
  }

  /// The same to second order in a short path, so that the loss does not depend on how a path is
  /// cut into steps.
  FLUENCE_FUNCTION float exact_mean_loss(float energy, Slowing const& start, float length) const {
    float const linear = length / start.inverse_loss;
    if (linear <= 0.05F * energy) return length / slowing(energy - 0.5F * linear).inverse_loss;
    return energy - energy_at_range(start.range - length);
  }
};

/// A particle may go the whole of a range this short in one step.
inline constexpr float final_range = 1 * units::mm;

/// The longest step that keeps the continuous loss gradual: a fifth of the range at high energies,
/// growing smoothly to all of the final range.
FLUENCE_FUNCTION float loss_step_limit(float range) {
  constexpr float share = 0.2F;
  if (range <= final_range) return range;
  return min(share * range + final_range * (1 - share) * (2 - final_range / range), range);
}

}  // namespace fluence::transport
