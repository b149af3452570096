#pragma once

#include "transport/geometry/daughter_box.hpp"
#include "transport/physics/photon_table.hpp"

namespace fluence::transport {

/// A volume of many thin parts, through which photons fly without stopping at boundaries (Woodcock
/// et al., ANL-7050, 1965). Their free paths are sampled with a *majorant*, the greatest cross
/// section in the volume. What the true one falls short of it, where they land, is no interaction.
struct alignas(32) WoodcockRegion {
  DaughterBox box;                   ///< around its daughters; elsewhere there is nothing to gain
  std::uint32_t first_majorant = 0;  ///< of one for each bin of PhotonGrid
};

/// The regions, as kernels see them. None is inside another.
struct WoodcockView {
  static constexpr std::uint32_t none = ~std::uint32_t{0};

  Span<std::uint32_t const> volume_regions;  ///< the region that each volume is, or `none`
  Span<WoodcockRegion const> regions;
  Span<float const> majorants;  ///< 0 at energies where stopping at boundaries is quicker

  /// The majorant for a photon at a point in the frame of a volume, or 0 if it is not to use one.
  FLUENCE_FUNCTION float majorant_at(std::uint32_t volume, Vec3 point, double energy) const {
    if (regions.size == 0 || volume_regions[volume] == none) return 0;
    WoodcockRegion const region = regions[volume_regions[volume]];
    if (!region.box.contains(Float3::of(point))) return 0;
    return majorants[region.first_majorant + PhotonGrid::bin(energy)];
  }
};

}  // namespace fluence::transport
