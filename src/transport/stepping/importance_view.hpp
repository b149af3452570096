#pragma once

#include "transport/geometry/hierarchy.hpp"

namespace fluence::transport {

struct VolumeImportance {
  static constexpr double none = -1;  ///< tracks stay as they are

  double value = none;
  double per_copy = 1;  ///< the factor from each copy of a replicated volume to the next
};

/// The importances of a problem's volumes, as kernels see them.
struct ImportanceView {
  /// A greater ratio is made up over several steps, so that a step adds few tracks to the stack.
  static constexpr std::uint32_t most_splitting = 4;

  Span<VolumeImportance const> volumes;  ///< none in an analogue run
  bool varies_by_copy = false;

  FLUENCE_FUNCTION bool exist() const { return volumes.size > 0; }

  /// It is `otherwise` in a volume that has none.
  FLUENCE_FUNCTION double at(Hierarchy const& hierarchy, NavigationState const& nav,
                             double otherwise) const {
    double importance = volumes[nav.volume].value;
    if (importance == VolumeImportance::none) return otherwise;
    if (!varies_by_copy) return importance;
    hierarchy.descend(nav.path, [&](std::uint32_t placement, std::uint32_t copy) {
      double factor = volumes[hierarchy.placements[placement].volume].per_copy;
      for (; copy > 0; copy /= 2, factor *= factor) {  // raises it to the power of `copy`
        if (copy % 2 == 1) importance *= factor;
      }
    });
    return importance;
  }
};

}  // namespace fluence::transport
