#pragma once

#include <G4TouchableHandle.hh>
#include <functional>
#include <unordered_map>
#include <utility>

#include "geant4/shared_offload.hpp"

class G4UserSteppingAction;
class G4VSensitiveDetector;

namespace fluence::geant4 {

/// A placed volume, as one thread's Geant4 sees it.
struct Cell {
  G4TouchableHandle touchable;
  G4LogicalVolume* logical = nullptr;
  G4Material* material = nullptr;
  G4MaterialCutsCouple const* couple = nullptr;
  G4VSensitiveDetector* detector = nullptr;
  G4UserSteppingAction* regional_action = nullptr;
  bool offloaded = false;
  bool has_user_limits = false;
  std::vector<Geant4Volume::Copy> copies = {};  ///< the levels that are replicas or parameterised

  /// Sets each of those to its copy, for code that asks the volume and not the touchable.
  void select() const;
};

/// Builds touchables from Fluence's paths, without navigating, and keeps them for one thread.
class TouchableCache {
 public:
  using FindLevels = std::function<std::vector<transport::offload::Level>(transport::Path)>;

  /// `volumes` must outlive it.
  TouchableCache(G4VPhysicalVolume* world, std::vector<Geant4Volume> const& volumes,
                 FindLevels find_levels);

  /// The cell at `path`, which lasts until `trim`.
  Cell const& find(transport::Path path);

  /// The cell that Geant4's navigator finds, which lasts until the next call.
  Cell const& locate(G4ThreeVector const& position, G4ThreeVector const& direction);

  Cell const& outside() const { return outside_; }

  /// Whether any of that has changed the selected copies since the last call.
  bool take_disturbed() { return std::exchange(is_disturbed_, false); }

  /// Forgets the cells, if there are many.
  void trim();

 private:
  struct Hash {
    std::size_t operator()(transport::Path path) const noexcept {
      return static_cast<std::size_t>(path) + 0x9e3779b1 * static_cast<std::size_t>(path >> 64);
    }
  };

  /// A look-up in the map takes a division, so the latest are kept in a plain table too.
  struct Recent {
    transport::Path path = 0;
    Cell const* cell = nullptr;
  };
  static constexpr int recent_bits = 10;

  Cell build(transport::Path path) const;

  G4VPhysicalVolume* world_;
  std::vector<Geant4Volume> const& volumes_;
  FindLevels find_levels_;
  std::unordered_map<transport::Path, Cell, Hash> cells_;
  std::vector<Recent> recent_;
  Cell located_;
  Cell outside_;
  bool is_disturbed_ = false;
};

}  // namespace fluence::geant4
