#pragma once

#include <G4TouchableHandle.hh>
#include <unordered_map>

#include "geant4/hub.hpp"

class G4VSensitiveDetector;

namespace fluence::geant4 {

/// A placed volume, as one thread's Geant4 sees it.
struct Cell {
  G4TouchableHandle touchable;
  G4VSensitiveDetector* detector = nullptr;
  std::vector<Origin::Copy> copies;  ///< the levels that are replicas or parameterised
};

/// Builds touchables from Fluence's paths, without navigating, and keeps them for one thread.
class Touchables {
 public:
  /// `plan` must outlive it.
  explicit Touchables(Plan const& plan) : plan_(plan) {}

  /// Also gives each repeated volume on the path the state of its copy, for detectors that ask the
  /// volume and not the touchable. The result lasts until the next call.
  Cell const& enter(transport::Path path);

 private:
  struct Hash {
    std::size_t operator()(transport::Path path) const noexcept {
      return static_cast<std::size_t>(path) + 0x9e3779b1 * static_cast<std::size_t>(path >> 64);
    }
  };

  Cell build(transport::Path path) const;

  Plan const& plan_;
  std::unordered_map<transport::Path, Cell, Hash> cells_;
};

}  // namespace fluence::geant4
