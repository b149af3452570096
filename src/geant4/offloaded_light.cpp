#include "geant4/offloaded_light.hpp"

#include <G4Cerenkov.hh>
#include <G4EmSaturation.hh>
#include <G4OpticalParameters.hh>
#include <G4Scintillation.hh>

#include "geant4/convert.hpp"
#include "geant4/navigation.hpp"
#include "geant4/random_key.hpp"

namespace fluence::geant4 {
namespace {

/// All but its place in the detector and its random key.
transport::EmittingStep convert_step(G4Step const& step, LightProcesses::Emission emission) {
  G4StepPoint const& pre = *step.GetPreStepPoint();
  G4StepPoint const& post = *step.GetPostStepPoint();
  G4ParticleDefinition const& particle = *step.GetTrack()->GetDefinition();
  double const deposit = step.GetTotalEnergyDeposit();
  bool const moves = step.GetStepLength() > 0;  // if not, its end may be the time of a decay

  transport::EmittingStep made;
  made.from = made.to = to_cm(post.GetPosition());
  made.start_time = (moves ? post : pre).GetGlobalTime();
  if (emission.scintillation) {
    G4EmSaturation const* const birks = emission.scintillation->GetSaturation();
    made.visible_energy = birks ? birks->VisibleEnergyDepositionAtAStep(&step) : deposit;
  }
  if (particle.GetPDGCharge() == 0 || !moves) return made;

  made.from = to_cm(pre.GetPosition());
  made.start_time = pre.GetGlobalTime();
  made.duration = post.GetGlobalTime() - pre.GetGlobalTime();
  made.length = to_cm(step.GetStepLength());
  if (!emission.cherenkov) return made;
  made.charge = static_cast<std::int8_t>(particle.GetPDGCharge());
  made.start_energy = pre.GetKineticEnergy() / pre.GetMass();
  // As it was before any interaction at the end.
  made.end_energy =
      clamp(pre.GetKineticEnergy() - deposit, min(post.GetKineticEnergy(), pre.GetKineticEnergy()),
            pre.GetKineticEnergy()) /
      pre.GetMass();
  return made;
}

/// Makes the replicas and parameterised volumes in a touchable its own copies again.
void enter_copies(G4VTouchable const& touchable) {
  for (int depth = touchable.GetHistoryDepth(); depth-- > 0;) {
    enter_copy(*touchable.GetVolume(depth), touchable.GetReplicaNumber(depth));
  }
}

}  // namespace

// G4EventManager is not told, so that the application still finds its own action there.
OffloadedLight::OffloadedLight(ImportedLight const& light, DeviceLight* device, Balance& balance)
    : light_(light), device_(device), balance_(balance) {
  stack_photons(false);
  if (!device) return;
  stepping_.SetUserAction(this);
  if (G4OpticalParameters::Instance()->GetBoundaryInvokeSD()) {
    hits_.emplace(light, device->service, processes_);
  }
}

OffloadedLight::~OffloadedLight() {
  stepping_.SetUserAction(users_);
  stack_photons(true);
}

/// During a run G4OpticalParameters are locked, so this changes only this thread's processes.
void OffloadedLight::stack_photons(bool stacks) const {
  for (auto const& [manager, emission] : processes_.emissions) {
    if (emission.cherenkov) emission.cherenkov->SetStackPhotons(stacks);
    if (emission.scintillation) emission.scintillation->SetStackPhotons(stacks);
  }
}

void OffloadedLight::UserSteppingAction(G4Step const* step) {
  // Enough to fill the device, and few enough that their hits wait in little memory.
  constexpr double most_photons = 4e6;
  G4Track const& track = *step->GetTrack();
  std::size_t const earlier = steps_.size();
  if (step->GetPreStepPoint()->GetMaterial()->GetMaterialPropertiesTable()) {
    auto const listed = processes_.emissions.find(track.GetDefinition()->GetProcessManager());
    if (listed != processes_.emissions.end()) add(*step, listed->second);
  }
  if (users_) users_->UserSteppingAction(step);
  if (track.GetTrackStatus() == fKillTrackAndSecondaries) {
    steps_.resize(earlier);
    parents_.resize(earlier);
  }
  if (expected_photons_ < most_photons &&
      steps_.size() < transport::offload::LightService::most_steps) {
    return;
  }
  reporting_failure([&] { flush(); });
  enter_copies(*step->GetPostStepPoint()->GetTouchable());
}

void OffloadedLight::add(G4Step const& step, LightProcesses::Emission emission) {
  transport::EmittingStep made = convert_step(step, emission);
  if (made.visible_energy == 0 && made.charge == 0) return;
  transport::NavigationState const place = locate(step.GetPreStepPoint()->GetTouchableHandle());
  transport::OpticalMedium const& medium = light_.optics.view().medium_of(place.volume);
  double const photons = medium.scintillation.yield * made.visible_energy +
                         medium.cherenkov.candidates(made.charge, made.start_energy) * made.length;
  if (photons <= 0) return;

  if (steps_.empty()) key_ = draw_key();
  made.path = place.path;
  made.volume = place.volume;
  made.history = key_;
  made.track = steps_.size();
  steps_.push_back(made);
  parents_.push_back({step.GetTrack()->GetTrackID(), step.GetTrack()->GetWeight(), emission});
  expected_photons_ += photons;
}

transport::NavigationState OffloadedLight::locate(G4TouchableHandle const& touchable) {
  if (touchable() == last_touchable_()) return last_place_;
  std::vector<transport::offload::Level> levels;
  std::uint32_t volume = light_.geometry.volumes.size() - 1;
  for (int depth = touchable->GetHistoryDepth(); depth-- > 0;) {
    levels.push_back(
        light_.level_of(volume, *touchable->GetVolume(depth), touchable->GetReplicaNumber(depth)));
    volume = levels.back().volume;
  }
  last_touchable_ = touchable;
  return last_place_ = transport::offload::state_at(device_->service.hierarchy(), levels);
}

void OffloadedLight::flush() {
  if (has_steps() && !state_.is_aborted) {
    balance_.optical_photons += device_->service.transport(
        steps_, [&](std::span<transport::DetectedPhoton const> detected) {
          for (transport::DetectedPhoton const& photon : detected) {
            if (hits_) hits_->deliver(photon, parents_[photon.step]);
          }
        });
  }
  steps_.clear();
  parents_.clear();
  expected_photons_ = 0;
}

}  // namespace fluence::geant4
