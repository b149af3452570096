#pragma once

#include "transport/gdml/limits.hpp"
#include "transport/gdml/structure.hpp"
#include "transport/geometry/detector.hpp"

namespace fluence::transport::gdml {

/// The part that a daughter was made from.
struct Provenance {
  Part const* part = nullptr;

  /// If that is in an assembly: the placement of the outermost one; the part's index in its own;
  /// and how many assemblies that placement has begun to imprint, which is 1 if none is nested.
  Part const* whole = nullptr;
  std::uint32_t index = 0;
  std::uint32_t imprint = 0;
};

/// A detector, and the index in it of each volume that the files define.
struct Assembled {
  Detector detector;
  Names const& names;  ///< of all the files' volumes and assemblies

  /// For each number in `names`, its indices in Detector::volumes. There are none for an assembly
  /// or a volume outside the world, and several for a volume with variants.
  std::vector<std::vector<std::uint32_t>> indices;

  std::vector<std::vector<Provenance>> provenances = {};  ///< of each volume's daughters
};

/// Builds the detector from the volumes inside the one numbered `world`, and their materials.
/// Assemblies are expanded into their mothers, and replicas and divisions into their copies.
Assembled assemble(std::vector<Definition> const& definitions, Names const& names,
                   Materials const& materials, std::uint32_t world, Limits const& limits);

}  // namespace fluence::transport::gdml
