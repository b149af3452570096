#pragma once

#include <G4VUserActionInitialization.hh>
#include <vector>

#include "detector.hpp"
#include "primaries.hpp"
#include "sensors.hpp"

/// What is kept of an event. Energies are kinetic, but a positron's has two rest masses more.
struct EventRecord {
  int primaries = 0;
  double source = 0;
  double response = 0;   ///< deposited in the sensitive volumes
  double offloaded = 0;  ///< this and the next four: see fluence::geant4::Balance
  double deposited = 0;
  double escaped = 0;
  double killed = 0;
  double returned = 0;
  double photons = 0;  ///< optical ones, with those that wavelength shifters emit
  std::vector<VolumeHit> hits;
  std::vector<PhotonHit> detected;
};

/// A run's input and output. Each event writes its own record, so threads need no lock.
struct Job {
  int seed = 1;
  bool counts_photons = false;       ///< those of Geant4, with a stacking action
  std::vector<Primaries> primaries;  ///< which the events take in turn
  std::vector<EventRecord> records;
};

class Actions : public G4VUserActionInitialization {
 public:
  explicit Actions(Job& job) : job_(job) {}
  void Build() const override;

 private:
  Job& job_;
};
