#include "geant4/offloaded_event.hpp"

#include <G4VSensitiveDetector.hh>

#include "geant4/convert.hpp"
#include "geant4/particles.hpp"
#include "geant4/random_key.hpp"

namespace fluence::geant4 {

OffloadedEvent::OffloadedEvent(RunPlan const& plan, HostTracker& tracker, Balance& balance)
    : tracker_(tracker),
      balance_(balance),
      steps_(plan, tracker),
      logs_(plan, tracker, steps_, balance, again_) {
  if (plan.offload) event_.emplace(plan.offload->service);
  if (plan.light) light_.emplace(*plan.light, plan.light_service.get(), balance);
}

void OffloadedEvent::submit(OffloadedTrack offloaded) {
  // Drawn in the mode speed-of-light too, so that hadrons have the same histories in both modes.
  offloaded.key = key_ = balance_.tracks == 0 ? draw_key() : key_ + 0x9e3779b97f4a7c15;
  G4Track const& track = *offloaded.track;
  double const energy =
      transport::Particle{{}, track.GetKineticEnergy(), species_of(track)}.available_energy();
  ++balance_.tracks;
  balance_.offloaded += energy;
  if (!event_) {
    balance_.killed += energy;
    return;
  }
  event_->submit({{to_cm(track.GetPosition()), to_vector(track.GetMomentumDirection()),
                   track.GetKineticEnergy(), track.GetGlobalTime()},
                  key_,
                  static_cast<std::uint32_t>(submitted_.size()),
                  species_of(track),
                  track.GetWeight()});
  submitted_.push_back(std::move(offloaded));
}

void OffloadedEvent::split() {
  if (event_) event_->split();
}

void OffloadedEvent::flush() {
  reporting_failure([&] {
    while (!submitted_.empty()) {
      finish_submitted();
      submitted_.clear();
      for (OffloadedTrack& offloaded : std::exchange(again_, {})) submit(std::move(offloaded));
    }
    if (light_) light_->flush();
  });
}

void OffloadedEvent::finish_submitted() {
  std::size_t replayed = 0;
  transport::offload::EventResult const result =
      event_->finish([&](transport::offload::LogReader& log) {
        replayed += logs_.replay(log, std::span(submitted_).subspan(replayed));
      });
  balance_.deposited += result.energy.deposited;
  balance_.escaped += result.energy.escaped;
  balance_.killed += result.energy.killed;
  balance_.returned += result.energy.returned;
  for (transport::offload::CellSum const& sum : result.cells) deliver(sum);

  // Without logs, a track that was born on the device passes for a secondary of its ancestor.
  auto const is_ancestor = [&](transport::offload::ReturnedTrack const& back) {
    return back.key == submitted_[back.ancestor].key;
  };
  for (transport::offload::ReturnedTrack const& back : result.returned) {
    if (is_ancestor(back)) continue;
    std::unique_ptr track = steps_.writer().make_track(back.end);
    track->SetTrackID(++tracker_.state().last_track_id);
    track->SetParentID(submitted_[back.ancestor].track->GetTrackID());
    track->SetWeight(back.end.weight);
    resume(back, {std::move(track)});
  }
  for (transport::offload::ReturnedTrack const& back : result.returned) {
    if (is_ancestor(back)) resume(back, std::move(submitted_[back.ancestor]));
  }
}

/// As one step of an electron at the origin of the cell's frame, with no track id or time.
void OffloadedEvent::deliver(transport::offload::CellSum const& sum) {
  StepWriter& writer = steps_.writer();
  transport::offload::Record step{.point = {writer.origin_of(sum.path), {0, 0, 1}},
                                  .path = sum.path,
                                  .deposit = sum.deposit,
                                  .length = sum.length,
                                  .species = transport::Species::electron};
  std::unique_ptr const track = writer.make_track(step);
  track->SetWeight(sum.weight);
  writer.start(*track, sum.path);
  writer.begin_step();
  writer.end_step(step);
  if (writer.cell().detector) writer.cell().detector->Hit(&tracker_.step());
}

void OffloadedEvent::resume(transport::offload::ReturnedTrack const& back,
                            OffloadedTrack offloaded) {
  G4Track& track = *offloaded.track;
  steps_.resume(offloaded, back.end);
  tracker_.take_steps(track, true);
  steps_.end();
  OffloadedTrack again = tracker_.release(std::move(offloaded.track));
  if (again.track) again_.push_back(std::move(again));
}

}  // namespace fluence::geant4
