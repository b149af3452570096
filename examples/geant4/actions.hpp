#pragma once

#include <G4VUserActionInitialization.hh>
#include <vector>

#include "detector.hpp"
#include "primaries.hpp"

/// What is kept of an event. Energies are kinetic, but a positron's has two rest masses more. So in
/// an electromagnetic shower `source` is the sum of the next three; nuclear reactions hide some.
struct EventRecord {
  int primaries = 0;
  double source = 0;
  double deposited = 0;  ///< in any volume
  double escaped = 0;    ///< from the world
  double killed = 0;     ///< in looping or stuck tracks, or at the speed of light
  double offloaded = 0;  ///< handed to Fluence
  double response = 0;   ///< deposited in the sensitive volumes
  std::vector<VolumeHit> hits;
};

/// A run's input and output. Each event writes its own record, so threads need no lock.
struct Job {
  int seed = 1;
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
