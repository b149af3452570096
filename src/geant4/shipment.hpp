#pragma once

#include "geant4/offload.hpp"
#include "geant4/readout.hpp"

namespace fluence::geant4 {

/// The tracks that one thread has offloaded, and what comes of them.
class Shipment {
 public:
  /// `plan` must outlive it, and have an engine.
  explicit Shipment(Plan const& plan) : event_(plan.engine->service), readout_(plan) {}

  /// Starts a track. `key` decides its random numbers, and `entering` says that Geant4 brought it
  /// to a boundary.
  void send(std::unique_ptr<G4Track> track, std::uint64_t key, bool entering);

  /// Waits for all, gives their hits to the detectors, and stacks those that come back.
  void receive(Balance& balance);

 private:
  struct Sent {
    std::unique_ptr<G4Track> track;  ///< kept, as its descendants' steps take after it
    std::uint64_t key = 0;
    bool entering = false;
  };

  void stack(std::vector<transport::offload::Handover> const& returned);

  transport::offload::Event event_;
  std::vector<Sent> sent_;
  Readout readout_;
};

}  // namespace fluence::geant4
