#pragma once

#include <G4TouchableHandle.hh>
#include <unordered_map>

#include "geant4/shared_offload.hpp"

class G4VSensitiveDetector;

namespace fluence::geant4 {

/// A placed volume, as one thread's Geant4 sees it.
struct Cell {
  G4TouchableHandle touchable;
  G4VSensitiveDetector* detector = nullptr;
  std::vector<Geant4Volume::Copy> copies;  ///< the levels that are replicas or parameterised
};

/// Builds touchables from Fluence's paths, without navigating, and keeps them for one thread.
class TouchableCache {
 public:
  /// `plan` must outlive it.
  explicit TouchableCache(RunPlan const& plan) : plan_(plan) {}

  /// The cell at `path`, valid until the next call. It also sets each replicated or parameterised
  /// volume on the path to its copy, for detectors that ask the volume and not the touchable.
  Cell const& enter(transport::Path path);

 private:
  struct Hash {
    std::size_t operator()(transport::Path path) const noexcept {
      return static_cast<std::size_t>(path) + 0x9e3779b1 * static_cast<std::size_t>(path >> 64);
    }
  };

  Cell build(transport::Path path) const;

  RunPlan const& plan_;
  std::unordered_map<transport::Path, Cell, Hash> cells_;
};

}  // namespace fluence::geant4
