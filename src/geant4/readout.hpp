#pragma once

#include <G4Step.hh>
#include <G4Track.hh>
#include <array>

#include "geant4/touchables.hpp"

namespace fluence::geant4 {

/// Gives Fluence's steps and sums to one thread's sensitive detectors. It reuses one G4Step, and a
/// G4Track for each species, and writes only what changes from a step to the next.
class Readout {
 public:
  /// `plan` must outlive it.
  explicit Readout(Plan const& plan);
  ~Readout();
  Readout(Readout const&) = delete;
  Readout& operator=(Readout const&) = delete;

  /// `ancestor` is the track that was offloaded. Steps of one track must come in order.
  /// `began_on_boundary` is said of the step's track.
  void deliver(transport::offload::SensitiveStep const& step, G4Track const& ancestor,
               bool began_on_boundary);

  /// As a step of an electron, with no track id or time, at the origin of the cell's frame.
  void deliver(transport::offload::CellSum const& sum);

  /// Must be called before Geant4 navigates again, or an ancestor is deleted.
  void finish();

 private:
  /// What stands for the tracks of a species.
  struct Proxy {
    std::unique_ptr<G4Track> track;
    std::array<G4VProcess const*, transport::process_count + 1> processes{};  ///< by Process
    G4VProcess const* transportation = nullptr;
  };

  void enter(transport::Path path, std::uint32_t volume);
  void become(Proxy& proxy);
  void descend_from(G4Track const& ancestor);
  bool starts_on_boundary(transport::offload::SensitiveStep const& step, bool track_did) const;

  Plan const& plan_;
  Touchables touchables_;
  std::array<Proxy, 3> proxies_;
  G4Step step_;
  G4Track const nobody_;

  // Those of the last step.
  Cell const* cell_ = nullptr;
  transport::Path path_ = 0;
  G4Track const* ancestor_ = nullptr;
  std::uint64_t track_ = 0;
  bool stayed_ = false;
};

}  // namespace fluence::geant4
