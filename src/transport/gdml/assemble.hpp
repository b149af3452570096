#pragma once

#include "transport/gdml/limits.hpp"
#include "transport/gdml/structure.hpp"
#include "transport/geometry/detector.hpp"

namespace fluence::transport::gdml {

/// A detector, and the index in it of each volume that the files define.
struct Assembled {
  Detector detector;
  Names const& names;  ///< of all the files' volumes and assemblies

  /// For each number in `names`, its indices in Detector::volumes. There are none for an assembly
  /// or a volume outside the world, and several for a volume with variants.
  std::vector<std::vector<std::uint32_t>> indices;
};

/// Builds the detector from the volumes inside the one numbered `world`, and their materials.
/// Assemblies are expanded into their mothers, and replicas and divisions into their copies.
Assembled assemble(std::vector<Definition> const& definitions, Names const& names,
                   Materials const& materials, std::uint32_t world, Limits const& limits);

}  // namespace fluence::transport::gdml
