#include "geant4/offloaded_event.hpp"

#include <G4EventManager.hh>

#include "geant4/convert.hpp"
#include "geant4/navigation.hpp"
#include "geant4/particles.hpp"

namespace fluence::geant4 {
namespace {

using transport::offload::Handover;

G4ParticleDefinition const* particle_of(Handover const& back) {
  return offloaded_particles()[static_cast<std::size_t>(back.species)];
}

/// A G4Track for a returned track that was born on the device, as a secondary of `ancestor`.
G4Track* make_descendant(Handover const& back, G4Track const& ancestor) {
  auto* const particle = new G4DynamicParticle(
      particle_of(back), from_vector(back.point.direction).unit(), back.point.energy);
  auto* const track = new G4Track(particle, back.point.time, from_cm(back.point.position));
  track->SetParentID(ancestor.GetTrackID());
  track->SetWeight(ancestor.GetWeight());
  // Applications expect every secondary to have a creator.
  G4VProcess const* const creator = ancestor.GetCreatorProcess();
  track->SetCreatorProcess(creator ? creator : no_process());
  return track;
}

/// Moves an offloaded track to where it came back.
void move_to(G4Track& track, transport::offload::Point const& to) {
  track.SetPosition(from_cm(to.position));
  track.SetMomentumDirection(from_vector(to.direction).unit());
  track.SetKineticEnergy(to.energy);
  track.SetLocalTime(track.GetLocalTime() + to.time - track.GetGlobalTime());
  track.SetGlobalTime(to.time);
  volume_ahead(track);
  track.SetTouchableHandle(tracking_navigator().CreateTouchableHistory());
  if (track.GetCurrentStepNumber() == 0) track.IncrementCurrentStepNumber();  // keeps its vertex
}

}  // namespace

void OffloadedEvent::submit(std::unique_ptr<G4Track> track, std::uint64_t key, bool entering) {
  if (track->GetCurrentStepNumber() == 0) {
    track->SetVertexPosition(track->GetPosition());
    track->SetVertexMomentumDirection(track->GetMomentumDirection());
    track->SetVertexKineticEnergy(track->GetKineticEnergy());
    G4VPhysicalVolume const* const placed = track->GetVolume();
    if (placed) track->SetLogicalVolumeAtVertex(placed->GetLogicalVolume());
  }
  event_.submit({{to_cm(track->GetPosition()), to_vector(track->GetMomentumDirection()),
                  track->GetKineticEnergy(), track->GetGlobalTime()},
                 key,
                 static_cast<std::uint32_t>(submitted_.size()),
                 species_of(*track)});
  submitted_.push_back({std::move(track), key, entering});
}

void OffloadedEvent::flush(Balance& balance) {
  if (submitted_.empty()) return;
  transport::offload::EventResult const result =
      event_.finish([&](transport::offload::SensitiveStep const& step) {
        Submitted const& submitted = submitted_[step.ancestor];
        hits_.deliver(step, *submitted.track, submitted.entering && step.track == submitted.key);
      });
  for (transport::offload::CellSum const& sum : result.cells) hits_.deliver(sum);
  hits_.finish();

  balance.deposited += result.energy.deposited;
  balance.escaped += result.energy.escaped;
  balance.killed += result.energy.killed;
  balance.returned += result.energy.returned;
  stack(result.returned);
  submitted_.clear();
}

void OffloadedEvent::stack(std::vector<Handover> const& returned) {
  G4TrackVector descendants;
  G4TrackVector resumed;
  std::vector<Handover const*> survivors;
  for (Handover const& back : returned) {
    Submitted const& submitted = submitted_[back.ancestor];
    if (back.key == submitted.key &&
        particle_of(back) == submitted.track->GetParticleDefinition()) {
      survivors.push_back(&back);
    } else {
      descendants.push_back(make_descendant(back, *submitted.track));
    }
  }
  for (Handover const* const back : survivors) {
    resumed.push_back(submitted_[back->ancestor].track.release());
    move_to(*resumed.back(), back->point);
  }
  for (G4TrackVector* const tracks : {&descendants, &resumed}) {
    for (G4Track* const track : *tracks) track->SetTrackStatus(fSuspend);
    G4EventManager::GetEventManager()->StackTracks(tracks, tracks == &resumed);
  }
}

}  // namespace fluence::geant4
