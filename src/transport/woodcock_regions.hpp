#pragma once

#include <vector>

#include "transport/geometry/detector.hpp"
#include "transport/stepping/params.hpp"

namespace fluence::transport {

/// Chooses the volumes and energies at which Woodcock tracking is quicker, and owns their tables.
/// The choice depends on the detector, its physics and its tallies, and changes no expected result.
class WoodcockRegions {
 public:
  WoodcockRegions() = default;

  /// It reads the geometry, the physics and the tallies of `params`, which must be on the host.
  WoodcockRegions(Detector const& detector, Params const& params);

  template <class Place>
  WoodcockView view(Place&& place) const {
    return {place(volume_regions_), place(regions_), place(majorants_)};
  }

 private:
  std::vector<std::uint32_t> volume_regions_;
  std::vector<WoodcockRegion> regions_;
  std::vector<float> majorants_;
};

}  // namespace fluence::transport
