#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "core/error.hpp"
#include "transport/geometry/optical_surface.hpp"
#include "transport/geometry/row.hpp"
#include "transport/material/material.hpp"
#include "transport/solid/solid.hpp"

namespace fluence::transport {

/// Production cuts: the ranges (cm) below which secondaries are not produced. Unset ones take the
/// default.
struct RangeCuts {
  std::optional<double> photon;
  std::optional<double> electron;
  std::optional<double> positron;
};

/// A placement of a volume in its mother: Geant4's physical volume.
struct Daughter {
  std::uint32_t volume = 0;  ///< an index in Detector::volumes
  Transform transform;
  std::int32_t copy_number = 0;               ///< in a Row, the first copy's; the rest count up
  std::optional<Solid> solid = std::nullopt;  ///< set if it differs from the volume's
};

/// A logical volume: a solid of one material, less its daughters.
struct Volume {
  std::string name;          ///< without any `0x...` suffix, so names may repeat
  std::string address = {};  ///< that suffix
  Location where;            ///< its definition, for messages
  Solid solid;
  std::optional<std::uint32_t> material;  ///< an index in Detector::materials; rays need none
  RangeCuts cuts;                         ///< those of its region
  std::vector<Daughter> daughters;
  std::optional<Row> row;       ///< repeats its only daughter, which is placed in the first slice
  bool is_region_root = false;  ///< whether a region of the file lists it

  /// Whether this is another entry for the same logical volume as the one before it. A volume that
  /// holds replicas needs an entry for each shape that it takes itself, as when each ring is cut
  /// into sectors.
  bool is_variant = false;

  std::optional<std::uint32_t> skin = std::nullopt;  ///< an index in Detector::surfaces

  std::uint32_t copies_of_each_daughter() const { return row ? row->count : 1; }
};

/// A hierarchy of logical volumes. Each is stored once, however many times it is placed.
struct Detector {
  std::vector<Material> materials;
  std::vector<Volume> volumes;  ///< daughters come before their mothers, and the world is last
  std::vector<std::filesystem::path> files;  ///< that it was read from, the main one first
  std::vector<std::string> warnings;         ///< for the user, each with its file and line
  std::vector<OpticalSurface> surfaces = {};
  std::vector<BorderSurface> borders = {};

  Solid const& solid_of(Daughter const& daughter) const {
    return daughter.solid ? *daughter.solid : volumes[daughter.volume].solid;
  }

  /// Each volume's region, given the region of each root volume. Any other volume takes its
  /// mother's, or else 0. One that is placed in several regions takes the highest number, as it
  /// takes the last region in Geant4.
  std::vector<std::size_t> inherit_regions(
      std::vector<std::optional<std::size_t>> const& roots) const {
    std::vector<std::size_t> regions(volumes.size(), 0);
    for (std::size_t index = volumes.size(); index-- > 0;) {
      regions[index] = roots[index].value_or(regions[index]);
      for (Daughter const& daughter : volumes[index].daughters) {
        regions[daughter.volume] = max(regions[daughter.volume], regions[index]);
      }
    }
    return regions;
  }
};

}  // namespace fluence::transport
