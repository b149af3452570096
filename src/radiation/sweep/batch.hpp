#pragma once

#include <cstddef>
#include <cstdint>

#include "core/portable.hpp"

namespace fluence::radiation {

/// Some angles times some groups of the angular flux, at every corner, in device memory.
struct Batch {
  std::uint32_t first_angle = 0;
  std::uint32_t angles = 0;
  std::uint32_t first_group = 0;
  std::uint32_t groups = 0;
  std::uint32_t corners = 0;

  double const* old = nullptr;  ///< from the step before, if the pass reads it
  double* fresh = nullptr;      ///< room for this sweep's, which may be where `old` is

  /// `angle` and `group` count from the batch's first.
  FLUENCE_FUNCTION std::size_t at(std::uint32_t angle, std::uint32_t corner,
                                  std::uint32_t group) const {
    return (std::size_t{angle} * corners + corner) * groups + group;
  }

  std::size_t size() const { return std::size_t{angles} * corners * groups; }
};

/// How the angular flux is held, and cut into batches.
struct BatchPlan {
  bool keeps_flux = true;  ///< a steady solve has no use for it
  bool streamed = false;

  /// Whether a step sweeps the old flux once, on its own, rather than read it in every sweep.
  bool carries = false;

  std::uint32_t angles = 0;  ///< in a batch that is read or stored
  std::uint32_t groups = 0;
  std::uint32_t pool_angles = 0;  ///< the room on the device for batches, in angles of `groups`
};

}  // namespace fluence::radiation
