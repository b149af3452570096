#include "geant4/touchable_cache.hpp"

#include <G4ReplicaNavigation.hh>
#include <G4TouchableHistory.hh>

#include "geant4/navigation.hpp"

namespace fluence::geant4 {

Cell const& TouchableCache::enter(transport::Path path) {
  constexpr std::size_t most_kept = 50'000;  // each takes about 2 kB
  auto const known = cells_.find(path);
  if (known == cells_.end()) {
    if (cells_.size() == most_kept) cells_.clear();
    return cells_.emplace(path, build(path)).first->second;
  }
  for (auto const& [placed, number] : known->second.copies) {
    if (placed->IsParameterised()) {
      select_copy(*placed, number);
    } else {
      placed->SetCopyNo(number);
    }
  }
  return known->second;
}

Cell TouchableCache::build(transport::Path path) const {
  Cell cell;
  G4NavigationHistory history;
  history.SetFirstEntry(plan_.world);
  for (transport::offload::Level const& level : plan_.offload->service.levels(path)) {
    auto [placed, number] = plan_.volumes[level.mother].daughters[level.daughter];
    number += static_cast<int>(level.copy);
    if (placed->IsParameterised()) {
      select_copy(*placed, number);
    } else if (placed->IsReplicated()) {
      G4ReplicaNavigation().ComputeTransformation(number, placed);
      placed->SetCopyNo(number);
    }
    if (placed->IsReplicated()) cell.copies.push_back({placed, number});
    history.NewLevel(placed, placed->VolumeType(), number);
  }
  cell.touchable = new G4TouchableHistory(history);
  cell.detector = history.GetTopVolume()->GetLogicalVolume()->GetSensitiveDetector();
  return cell;
}

}  // namespace fluence::geant4
