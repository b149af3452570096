#pragma once

#include <cstdint>

#include "core/span.hpp"
#include "core/vec3.hpp"
#include "radiation/domain/view.hpp"
#include "radiation/quadrature/angular_term.hpp"

namespace fluence::radiation {

/// Above zero if the direction leaves through a face with this outward area. The schedule rests on
/// the host and the device finding the same sign, so this rounds alike on both, which `dot` does
/// not.
FLUENCE_FUNCTION double flow_through(Vec3 direction, Vec3 area) {
  return direction.x * area.x + direction.y * area.y + direction.z * area.z;
}

/// A zone's turn in the sweeps of a pair of opposite ordinates. The second takes the first's levels
/// and corners backwards.
///
/// Zones pass flux to each other through the *front*: a buffer with a slot for each face that has
/// been swept on one side and not yet on the other. A zone's outflow may take its inflow's slots.
struct alignas(16) Visit {
  std::uint32_t zone = 0;
  std::uint32_t first_corner = 0;
  std::uint32_t corners_before = 0;  ///< in its level
  std::uint32_t plan = 0;            ///< three bits for each corner, in upwind order, and these:

  /// A bit for each face that is a boundary or has cuts.
  static constexpr std::uint32_t first_boundary_face = 24;

  static constexpr std::uint32_t is_cyclic = 1U << 30;  ///< the corners have no upwind order

  /// A hexahedron whose inner faces, along two of its axes, all flow one way. Turns 2j and 2j + 1
  /// are the ends of an edge along the third, and j counts along the next axis, then the last.
  static constexpr std::uint32_t is_aligned = 1U << 31;

  static constexpr std::uint32_t slot_bits = 21;
  std::uint64_t even_slots = 0;  ///< of faces 0, 2 and 4
  std::uint64_t odd_slots = 0;

  FLUENCE_FUNCTION std::uint32_t corner(std::uint32_t turn) const { return plan >> (3 * turn) & 7; }
  FLUENCE_FUNCTION std::uint32_t boundary_faces() const { return plan >> first_boundary_face & 63; }

  FLUENCE_FUNCTION std::uint32_t slot(std::uint32_t face) const {
    return (face % 2 ? odd_slots : even_slots) >> (face / 2 * slot_bits) & ((1U << slot_bits) - 1);
  }
  void set_slot(std::uint32_t face, std::uint64_t number) {
    (face % 2 ? odd_slots : even_slots) |= number << (face / 2 * slot_bits);
  }
};

/// One angle's part of a stage: one of its levels.
struct alignas(16) AngleRange {
  std::uint64_t first_visit = 0;
  std::uint32_t corners_before = 0;  ///< in the stage
  std::uint32_t angle = 0;           ///< in the batch
};

/// One of a stage's visits.
struct WorkItem {
  static constexpr std::uint32_t place_bits = 21;
  static constexpr std::uint32_t most_angles = 1U << (32 - place_bits);

  std::uint32_t number = 0;

  /// Which of the stage's ranges it is in, and where.
  FLUENCE_FUNCTION std::uint32_t range() const { return number >> place_bits; }
  FLUENCE_FUNCTION std::uint32_t place() const { return number % (1U << place_bits); }
};

struct ScheduleView {
  Visit const* visits = nullptr;               ///< every zone, for each pair
  Span<Cut const> cuts;                        ///< by pair, then by side
  Span<std::uint32_t const> first_cut;         ///< of each pair
  AngularTerm const* angular_terms = nullptr;  ///< of each ordinate, in a reduced geometry

  FLUENCE_FUNCTION std::uint32_t find_cut(std::uint32_t pair, std::uint32_t side) const {
    std::uint32_t low = first_cut[pair];
    std::uint32_t high = first_cut[pair + 1];
    while (low < high) {
      std::uint32_t const middle = low + (high - low) / 2;
      if (cuts[middle].side == side) return middle;
      if (cuts[middle].side < side) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    return no_cut;
  }
};

}  // namespace fluence::radiation
