#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "core/error.hpp"
#include "transport/geometry/solid.hpp"
#include "transport/geometry/transform.hpp"
#include "transport/material/material.hpp"

namespace fluence::transport {

/// The ranges (cm) below which secondaries are not produced. Unset ones take the default.
struct RangeCuts {
  std::optional<double> photon;
  std::optional<double> electron;
  std::optional<double> positron;
};

/// One copy of a volume inside its mother.
struct Daughter {
  std::uint32_t volume = 0;  ///< an index in Detector::volumes
  Transform transform;
};

/// A logical volume: a solid of one material, less its daughters.
struct Volume {
  std::string name;  ///< without any `0x...` suffix, so names may repeat
  Location where;    ///< its definition, for messages
  Solid solid;
  std::optional<std::uint32_t> material;  ///< an index in Detector::materials; rays need none
  RangeCuts cuts;                         ///< those of its region
  std::vector<Daughter> daughters;
};

/// A hierarchy of volumes, as large as its file however many copies that describes.
struct Detector {
  std::vector<Material> materials;
  std::vector<Volume> volumes;  ///< daughters come before their mothers, and the world is last
};

}  // namespace fluence::transport
