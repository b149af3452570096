#pragma once

#include <optional>
#include <vector>

#include "io/input.hpp"
#include "transport/geometry/detector.hpp"
#include "transport/optical/options.hpp"
#include "transport/physics/physics_list.hpp"

namespace fluence::transport {

/// What a [[region]] says of a volume, apart from its cuts.
struct RegionPhysics {
  std::optional<PhysicsList> list;
  double step_limit = infinity;
};

/// The physics that an input asks for. What is unset follows the problem; see PhysicsChoice.
struct PhysicsSettings {
  std::optional<PhysicsList> list = PhysicsList::fast;
  std::optional<bool> rayleigh;
  bool optical = false;                ///< whether light is made and transported
  std::vector<RegionPhysics> regions;  ///< by volume; none if no region has a list or a step limit
  OpticalOptions light = {};

  RegionPhysics of(std::uint32_t volume) const {
    return regions.empty() ? RegionPhysics{} : regions[volume];
  }

  bool has_region_lists() const;
};

/// Reads physics.optical.
bool has_light(io::Section const& input);

/// Reads that, [light], physics.list, physics.rayleigh and those keys of each [[region]]. Throws
/// InputError.
PhysicsSettings read_physics_settings(io::Section const& input, Detector const& detector);

}  // namespace fluence::transport
