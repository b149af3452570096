#pragma once

#include "transport/geometry/crossing.hpp"
#include "transport/optical/medium.hpp"
#include "transport/optical/surface.hpp"

namespace fluence::transport {

/// A detector's optical tables, as kernels see them. They are empty in a run without light.
struct OpticsView {
  static constexpr std::uint32_t bare = 0;  ///< the surface where none is given

  struct LogicalVolume {
    std::uint32_t medium = 0;
    std::uint32_t skin = bare;
  };

  /// An entry of a hash table, which is vacant if its surface is bare. See PathEnd::placement.
  struct alignas(16) Border {
    std::uint32_t from = 0;
    std::uint32_t to = 0;
    std::uint32_t surface = bare;
  };

  Span<LogicalVolume const> volumes;
  Span<OpticalMedium const> media;
  Span<OpticalMedium::Row const> medium_rows;
  Span<SpectrumPoint const> spectra;
  Span<SurfaceModel const> surfaces;
  Span<SurfaceModel::Row const> surface_rows;
  Span<Border const> borders;         ///< a power of two of them, of which at least half are vacant
  float greatest_yield = 0;           ///< of any scintillator
  bool multiplies_photons = false;    ///< whether the end of one can make several
  bool deposits_scintillate = false;  ///< see OpticalOptions

  FLUENCE_FUNCTION OpticalMedium const& medium_of(std::uint32_t volume) const {
    return media[volumes[volume].medium];
  }

  /// Whether steps in a volume can make light.
  FLUENCE_FUNCTION bool emits(std::uint32_t volume) const {
    return volumes.size > 0 && medium_of(volume).emits();
  }

  FLUENCE_FUNCTION OpticalMedium::Row row_of(OpticalMedium const& medium, float energy) const {
    return row_at(medium_rows, medium.rows, energy);
  }

  /// Where in `borders` a pair of placements is, or else belongs.
  FLUENCE_FUNCTION std::uint32_t find_border(std::uint32_t from, std::uint32_t to) const {
    constexpr std::uint64_t golden = 0x9E3779B97F4A7C15;
    auto place = static_cast<std::uint32_t>((from * golden + to) * golden >> 32);
    for (;; ++place) {
      place &= borders.size - 1;
      Border const entry = borders[place];
      if (entry.surface == bare || (entry.from == from && entry.to == to)) return place;
    }
  }

  /// As in Geant4, a border surface comes first; then the skin of a daughter that is entered, or of
  /// a volume that is left; and then that of the other volume.
  FLUENCE_FUNCTION SurfaceModel const& surface_between(std::uint32_t before, PathEnd from,
                                                       std::uint32_t beyond, PathEnd to) const {
    std::uint32_t found = borders[find_border(from.placement, to.placement)].surface;
    bool const enters = to.mother == before;
    if (found == bare) found = volumes[enters ? beyond : before].skin;
    if (found == bare) found = volumes[enters ? before : beyond].skin;
    return surfaces[found];
  }
};

}  // namespace fluence::transport
