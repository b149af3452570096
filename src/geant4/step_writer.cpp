#include "geant4/step_writer.hpp"

#include <G4EmSecondaryParticleType.hh>
#include <G4ProcessManager.hh>
#include <G4VParticleChange.hh>

#include "geant4/convert.hpp"
#include "geant4/particles.hpp"

namespace fluence::geant4 {
namespace {

using transport::id_of;
using transport::Species;
using transport::offload::StepEnd;
using Fate = transport::Step::Fate;

/// The number by which Geant4 knows the origin of a secondary.
int creator_model(transport::Process process, Species species) {
  bool const is_photon = species == Species::photon;
  if (process == id_of<transport::Bremsstrahlung>() ||
      process == id_of<transport::MuonBremsstrahlung>()) {
    return _Bremsstrahlung;
  }
  if (process == id_of<transport::Annihilation>()) return _Annihilation;
  if (process == id_of<transport::PairProduction>() ||
      process == id_of<transport::MuonPairProduction>()) {
    return _PairProduction;
  }
  if (is_photon) return _Fluorescence;
  if (process == id_of<transport::Photoelectric>()) return _PhotoElectron;
  return process == id_of<transport::Compton>() ? _ComptonElectron : _DeltaElectron;
}

}  // namespace

std::unique_ptr<G4Track> StepWriter::make_track(Record const& birth) {
  auto track = std::make_unique<G4Track>(
      new G4DynamicParticle(particle_of(birth.species), from_vector(birth.point.direction),
                            birth.point.energy),
      birth.point.time, from_cm(birth.point.position));
  track->SetTouchableHandle(touchables_.find(birth.path).touchable);
  if (touchables_.take_disturbed() && cell_) cell_->select();
  if (birth.process == transport::Process::none) return track;
  // Electrons and positrons have their own instances of a process. A returned track's parent is not
  // known.
  G4VProcess const* creator = listed_[index_of(birth.parent_species)].of(birth.process);
  for (ParticleProcesses const& other : listed_)
    creator = creator ? creator : other.of(birth.process);
  track->SetCreatorProcess(creator);
  track->SetCreatorModelID(creator_model(birth.process, birth.species));
  return track;
}

Vec3 StepWriter::origin_of(transport::Path path) {
  return to_cm(touchables_.find(path).touchable->GetTranslation());
}

void StepWriter::start(G4Track& track, transport::Path path) {
  touchables_.trim();
  track_ = &track;
  processes_ = &listed_[index_of(species_of(track))];
  earlier_steps_ = track.GetCurrentStepNumber();
  earlier_length_ = track.GetTrackLength();
  cell_ = next_cell_ = &touchables_.find(path);
  if (!cell_->offloaded) {
    cell_ = next_cell_ = &touchables_.locate(track.GetPosition(), track.GetMomentumDirection());
  }
  touchables_.take_disturbed();
  cell_->select();

  if (track.GetTrackStatus() == fSuspend || track.GetTrackStatus() == fPostponeToNextEvent) {
    track.SetTrackStatus(fAlive);
  }
  track.SetTouchableHandle(cell_->touchable);
  track.SetNextTouchableHandle(cell_->touchable);
  if (earlier_steps_ == 0) {
    track.SetOriginTouchableHandle(cell_->touchable);
    track.SetVertexPosition(track.GetPosition());
    track.SetVertexMomentumDirection(track.GetMomentumDirection());
    track.SetVertexKineticEnergy(track.GetKineticEnergy());
    track.SetLogicalVolumeAtVertex(cell_->logical);
  }
  track.SetStep(&step_);
  step_.InitializeStep(&track);
  step_.SetControlFlag(NormalCondition);
  step_.SetPointerToVectorOfAuxiliaryPoints(nullptr);
  pre_.SetMaterialCutsCouple(cell_->couple);
  post_.SetMaterialCutsCouple(cell_->couple);
}

void StepWriter::skip_to(Record const& state) {
  if (state.step_end == StepEnd::none) return;
  move_to(state.point);
  set_cause(state);
  set_volume(state);
  step_.UpdateTrack();
  while (track_->GetCurrentStepNumber() < earlier_steps_ + static_cast<int>(state.number)) {
    track_->IncrementCurrentStepNumber();
  }
  track_->AddTrackLength(earlier_length_ + state.length * CLHEP::cm - track_->GetTrackLength());
}

void StepWriter::begin_step() {
  step_.CopyPostToPreStepPoint();
  step_.ResetTotalEnergyDeposit();
  track_->IncrementCurrentStepNumber();
  G4StepStatus const last = pre_.GetStepStatus();
  last == fGeomBoundary || last == fUndefined ? step_.SetFirstStepFlag()
                                              : step_.ClearFirstStepFlag();
  if (cell_ == next_cell_) return;
  cell_ = next_cell_;
  cell_->select();
  track_->SetTouchableHandle(cell_->touchable);
}

void StepWriter::end_step(Record const& record) {
  step_.SetTotalEnergyDeposit(record.deposit);
  step_.SetStepLength(record.length * CLHEP::cm);
  move_to(record.point);
  set_cause(record);
  if (record.step_end == StepEnd::boundary) {
    set_volume(record);
    step_.SetLastStepFlag();
  } else {
    step_.ClearLastStepFlag();
  }
  step_.UpdateTrack();
  track_->AddTrackLength(step_.GetStepLength());
  bool const lives = record.fate == Fate::alive || record.fate == Fate::reacts;
  track_->SetTrackStatus(!lives ? fStopAndKill : record.point.energy > 0 ? fAlive : fStopButAlive);
}

void StepWriter::end_step(transport::offload::Point const& point, double deposit, double length,
                          G4StepStatus status, G4VProcess const* process) {
  step_.SetTotalEnergyDeposit(deposit);
  step_.SetStepLength(length * CLHEP::cm);
  step_.ClearLastStepFlag();
  move_to(point);
  post_.SetStepStatus(status);
  post_.SetProcessDefinedStep(process);
  step_.UpdateTrack();
  track_->AddTrackLength(step_.GetStepLength());
}

void StepWriter::invoke(G4VProcess& process) {
  G4VParticleChange& change = *process.PostStepDoIt(*track_, step_);
  change.UpdateStepForPostStep(&step_);
  step_.UpdateTrack();
  for (int i = 0; i < change.GetNumberOfSecondaries(); ++i) {
    std::unique_ptr<G4Track> secondary(change.GetSecondary(i));
    secondary->SetParentID(track_->GetTrackID());
    secondary->SetCreatorProcess(&process);
    if (secondary->GetKineticEnergy() <= DBL_MIN) {
      G4ProcessManager const* const manager = secondary->GetDefinition()->GetProcessManager();
      if (!manager || manager->GetAtRestProcessVector()->entries() == 0) continue;
      secondary->SetTrackStatus(fStopButAlive);
    }
    step_.GetfSecondary()->push_back(secondary.release());
  }
  track_->SetTrackStatus(change.GetTrackStatus());
  change.Clear();
}

void StepWriter::move_to(transport::offload::Point const& point) {
  double const elapsed = point.time - post_.GetGlobalTime();
  if (double const mass = post_.GetMass(); mass > 0) {
    post_.AddProperTime(elapsed * mass / (mass + post_.GetKineticEnergy()));
    post_.SetVelocity(CLHEP::c_light * std::sqrt(point.energy * (point.energy + 2 * mass)) /
                      (point.energy + mass));
  }
  post_.AddLocalTime(elapsed);
  post_.SetGlobalTime(point.time);
  post_.SetPosition(from_cm(point.position));
  post_.SetMomentumDirection(from_vector(point.direction));
  post_.SetKineticEnergy(point.energy);
}

void StepWriter::set_cause(Record const& record) {
  auto const set = [&](G4StepStatus status, G4VProcess const* process) {
    post_.SetStepStatus(status);
    post_.SetProcessDefinedStep(process ? process : processes_->transportation);
  };
  G4VProcess const* const ionisation =
      processes_->of(transport::is_muon(record.species) ? id_of<transport::MuonIonisation>()
                                                        : id_of<transport::ElectronIonisation>());
  switch (record.step_end) {
    case StepEnd::boundary:
      return set(record.fate == Fate::escaped ? fWorldBoundary : fGeomBoundary, nullptr);
    case StepEnd::interaction:
      return set(fPostStepDoItProc, processes_->of(record.process));
    case StepEnd::at_rest:
      return set(fAtRestDoItProc, processes_->of(record.process));
    case StepEnd::reaction:
      return set(fPostStepDoItProc, processes_->reactions.front());
    case StepEnd::scattering:
      return set(fAlongStepDoItProc, processes_->multiple_scattering);
    case StepEnd::energy_cut:
      return set(fPostStepDoItProc, cut_process());
    case StepEnd::step_limit:
      if (processes_->step_limiter) return set(fPostStepDoItProc, processes_->step_limiter);
      [[fallthrough]];
    default:
      return set(fAlongStepDoItProc, record.fate == Fate::looping ? nullptr : ionisation);
  }
}

void StepWriter::set_volume(Record const& record) {
  if (record.fate == Fate::escaped) return set_volume(touchables_.outside());
  Cell const& cell = touchables_.find(record.path);
  // The device may not know all the daughters of a volume that Geant4 keeps.
  set_volume(cell.offloaded
                 ? cell
                 : touchables_.locate(post_.GetPosition(), post_.GetMomentumDirection()));
}

void StepWriter::set_volume(Cell const& cell) {
  if (touchables_.take_disturbed()) cell_->select();
  next_cell_ = &cell;
  post_.SetTouchableHandle(cell.touchable);
  post_.SetMaterial(cell.material);
  post_.SetMaterialCutsCouple(cell.couple);
  post_.SetSensitiveDetector(cell.detector);
}

}  // namespace fluence::geant4
