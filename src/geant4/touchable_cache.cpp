#include "geant4/touchable_cache.hpp"

#include <G4TouchableHistory.hh>

#include "geant4/navigation.hpp"

namespace fluence::geant4 {
namespace {

/// Its volume's copy must be the selected one.
Cell cell_of(G4TouchableHistory* touchable) {
  Cell cell{touchable};
  if (!touchable->GetVolume()) return cell;
  G4LogicalVolume* const logical = cell.logical = touchable->GetVolume()->GetLogicalVolume();
  cell.material = logical->GetMaterial();
  cell.couple = logical->GetMaterialCutsCouple();
  cell.detector = logical->GetSensitiveDetector();
  cell.regional_action = logical->GetRegion()->GetRegionalSteppingAction();
  cell.has_user_limits = logical->GetUserLimits() != nullptr;
  return cell;
}

}  // namespace

void Cell::select() const {
  for (auto const& [placed, number] : copies) {
    if (placed->IsParameterised()) {
      select_copy(*placed, number);
    } else {
      placed->SetCopyNo(number);
    }
  }
}

TouchableCache::TouchableCache(G4VPhysicalVolume* world, std::vector<Geant4Volume> const& volumes,
                               FindLevels find_levels)
    : world_(world),
      volumes_(volumes),
      find_levels_(std::move(find_levels)),
      recent_(1 << recent_bits),
      outside_(cell_of(new G4TouchableHistory)) {}

Cell const& TouchableCache::find(transport::Path path) {
  Recent& recent = recent_[Hash{}(path)*0x9e3779b97f4a7c15 >> (64 - recent_bits)];
  if (recent.cell && recent.path == path) return *recent.cell;
  auto known = cells_.find(path);
  if (known == cells_.end()) {
    known = cells_.emplace(path, build(path)).first;
    is_disturbed_ = true;
  }
  recent = {path, &known->second};
  return known->second;
}

Cell const& TouchableCache::locate(G4ThreeVector const& position, G4ThreeVector const& direction) {
  is_disturbed_ = true;
  G4Navigator& navigator = tracking_navigator();
  if (!navigator.LocateGlobalPointAndSetup(position, &direction, false, false)) return outside_;
  return located_ = cell_of(navigator.CreateTouchableHistory());
}

void TouchableCache::trim() {
  constexpr std::size_t most_kept = 50'000;  // each takes about 2 kB
  if (cells_.size() < most_kept) return;
  cells_.clear();
  recent_.assign(recent_.size(), {});
}

Cell TouchableCache::build(transport::Path path) const {
  G4NavigationHistory history;
  history.SetFirstEntry(world_);
  std::vector<Geant4Volume::Copy> copies;
  Geant4Volume const* volume = &volumes_.back();
  for (transport::offload::Level const& level : find_levels_(path)) {
    auto [placed, number] = volume->daughters[level.daughter];
    number += static_cast<int>(level.copy);
    enter_copy(*placed, number);
    if (placed->IsReplicated()) copies.push_back({placed, number});
    history.NewLevel(placed, placed->VolumeType(), number);
    volume = &volumes_[level.volume];
  }
  Cell cell = cell_of(new G4TouchableHistory(history));
  cell.couple = volume->couple;
  cell.offloaded = volume->offloaded;
  cell.copies = std::move(copies);
  return cell;
}

}  // namespace fluence::geant4
