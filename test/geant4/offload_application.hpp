#pragma once

#include <G4ThreeVector.hh>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "geant4/offload.hpp"

class G4VSensitiveDetector;

/// A Geant4 application, whose run manager G4RUN_MANAGER_TYPE chooses.
namespace fluence::test {

struct Primary {
  std::string particle;
  double energy = 0;
  G4ThreeVector position;
  G4ThreeVector direction;
  double weight = 1;
};

/// What a sensitive detector saw in one placed volume.
struct CellHits {
  double deposit = 0;  ///< weighted
  double length = 0;
  int steps = 0;
  int entries = 0;
  bool volume_agrees = true;  ///< with the touchable, about the copy number
  G4ThreeVector last_position;
  double last_time = 0;
};

struct EventRecord {
  /// By all that a step says of its place: names, copy numbers, frame and material.
  std::map<std::string, CellHits> cells;
  std::set<int> track_ids;
  double deposit = 0;
  double photon_deposit = 0;  ///< as seen through a filter
  double escaped = 0;         ///< of the tracks that left the world
  geant4::Balance balance;

  /// The one cell whose innermost volume has this name.
  CellHits const& in(std::string const& volume) const;
};

/// Makes a thread's detector, which fills the record of its event.
G4VSensitiveDetector* make_recorder();

/// Returns Geant4's status, which is 0 for success.
int apply(std::string const& command);

std::vector<G4ThreeVector> const& test_volumes();

/// A run, always from the same seed, with the default settings but for some such as "mode off".
std::vector<EventRecord> run(std::vector<std::vector<Primary>> const& events,
                             std::vector<std::string> const& settings = {});

}  // namespace fluence::test
