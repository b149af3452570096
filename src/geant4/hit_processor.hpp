#pragma once

#include <G4Step.hh>
#include <G4Track.hh>
#include <array>

#include "geant4/touchable_cache.hpp"

namespace fluence::geant4 {

/// Gives Fluence's steps and sums to one thread's sensitive detectors. It reuses one G4Step, and a
/// G4Track for each species, and writes only what changes from a step to the next.
class HitProcessor {
 public:
  /// `plan` must outlive it.
  explicit HitProcessor(RunPlan const& plan);
  ~HitProcessor();
  HitProcessor(HitProcessor const&) = delete;
  HitProcessor& operator=(HitProcessor const&) = delete;

  /// Calls the sensitive detector with a step. `ancestor` is the offloaded track that the step's
  /// track is, or descends from. `began_on_boundary` says whether the step's track started on a
  /// boundary. The steps of one track must come in order.
  void deliver(transport::offload::SensitiveStep const& step, G4Track const& ancestor,
               bool began_on_boundary);

  /// Calls it with a cell's sums, as one step of an electron at the origin of the cell's frame,
  /// with no track id or time.
  void deliver(transport::offload::CellSum const& sum);

  /// Must be called before Geant4 navigates again, or an ancestor is deleted.
  void finish();

 private:
  /// The G4Track and processes that detectors see for every step of one species.
  struct Proxy {
    std::unique_ptr<G4Track> track;
    std::array<G4VProcess const*, transport::process_count + 1> processes{};  ///< by Process
    G4VProcess const* transportation = nullptr;
  };

  void enter(transport::Path path, std::uint32_t volume);
  void use_track(Proxy& proxy);
  void use_ancestor(G4Track const& ancestor);
  bool starts_on_boundary(transport::offload::SensitiveStep const& step,
                          bool track_began_on_boundary) const;

  RunPlan const& plan_;
  TouchableCache touchables_;
  std::array<Proxy, 3> proxies_;
  G4Step step_;
  G4Track const no_ancestor_;

  // The state of the previous step.
  Cell const* cell_ = nullptr;
  transport::Path path_ = 0;
  G4Track const* ancestor_ = nullptr;
  std::uint64_t track_ = 0;
  bool stayed_ = false;
};

}  // namespace fluence::geant4
