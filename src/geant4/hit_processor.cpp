#include "geant4/hit_processor.hpp"

#include <G4EmProcessSubType.hh>
#include <G4ProcessManager.hh>
#include <G4VSensitiveDetector.hh>

#include "geant4/convert.hpp"
#include "geant4/particles.hpp"

namespace fluence::geant4 {
namespace {

using transport::Species;
using transport::offload::Point;

/// By transport::Process. Continuous losses, which have none, count as ionisation.
template <class... Types>
constexpr auto subtypes_of(transport::ProcessList<Types...> /*list*/) {
  return std::array<int, sizeof...(Types) + 1>{Types::geant4_subtype..., fIonisation};
}

constexpr std::array subtypes = subtypes_of(transport::Processes{});

template <class Test>
G4VProcess const* find_process(G4ParticleDefinition const& particle, Test passes) {
  G4ProcessVector const& processes = *particle.GetProcessManager()->GetProcessList();
  for (int i = 0; i < static_cast<int>(processes.size()); ++i) {
    if (passes(*processes[i])) return processes[i];
  }
  return no_process();
}

void set_point(G4StepPoint& to, Point const& from, Species species, double birth) {
  to.SetPosition(from_cm(from.position));
  to.SetMomentumDirection(from_vector(from.direction));
  to.SetKineticEnergy(from.energy);
  to.SetGlobalTime(from.time);
  to.SetLocalTime(from.time - birth);
  double const beta =
      species == Species::photon ? 1 : std::sqrt(transport::beta_squared(from.energy));
  to.SetVelocity(beta * CLHEP::c_light);
}

}  // namespace

HitProcessor::HitProcessor(RunPlan const& plan) : plan_(plan), touchables_(plan) {
  step_.NewSecondaryVector();
  for (std::size_t species = 0; species < proxies_.size(); ++species) {
    G4ParticleDefinition const* const particle = offloaded_particles()[species];
    Proxy& proxy = proxies_[species];
    proxy.track = std::make_unique<G4Track>(new G4DynamicParticle(particle, {0, 0, 1}, 0), 0,
                                            G4ThreeVector());
    proxy.track->SetStep(&step_);
    proxy.track->IncrementCurrentStepNumber();
    proxy.transportation = find_process(
        *particle, [](G4VProcess const& p) { return p.GetProcessType() == fTransportation; });
    for (std::size_t i = 0; i < subtypes.size(); ++i) {
      proxy.processes[i] = find_process(*particle, [&](G4VProcess const& p) {
        return p.GetProcessType() == fElectromagnetic && p.GetProcessSubType() == subtypes[i];
      });
    }
  }
}

HitProcessor::~HitProcessor() { finish(); }

void HitProcessor::deliver(transport::offload::SensitiveStep const& step, G4Track const& ancestor,
                           bool began_on_boundary) {
  bool const entered = starts_on_boundary(step, began_on_boundary);
  track_ = step.track;
  stayed_ = !step.leaves;
  if (!cell_ || step.path != path_) enter(step.path, step.volume);
  if (&ancestor != ancestor_) use_ancestor(ancestor);
  Proxy& proxy = proxies_[static_cast<std::size_t>(step.species)];
  use_track(proxy);

  G4StepPoint& pre = *step_.GetPreStepPoint();
  G4StepPoint& post = *step_.GetPostStepPoint();
  double const birth = ancestor.GetGlobalTime() - ancestor.GetLocalTime();
  set_point(pre, step.pre, step.species, birth);
  set_point(post, step.post, step.species, birth);
  G4VProcess const* const process = proxy.processes[static_cast<std::size_t>(step.process)];
  pre.SetStepStatus(entered ? fGeomBoundary : fUndefined);
  pre.SetProcessDefinedStep(entered ? proxy.transportation : process);
  post.SetStepStatus(step.leaves                                ? fGeomBoundary
                     : step.process == transport::Process::none ? fAlongStepDoItProc
                                                                : fPostStepDoItProc);
  post.SetProcessDefinedStep(step.leaves ? proxy.transportation : process);
  entered ? step_.SetFirstStepFlag() : step_.ClearFirstStepFlag();
  step.leaves ? step_.SetLastStepFlag() : step_.ClearLastStepFlag();
  step_.SetTotalEnergyDeposit(step.deposit);
  step_.SetStepLength(step.length * CLHEP::cm);

  G4Track& track = *proxy.track;
  track.SetPosition(post.GetPosition());
  track.SetMomentumDirection(post.GetMomentumDirection());
  track.SetKineticEnergy(post.GetKineticEnergy());
  track.SetVelocity(post.GetVelocity());
  track.SetGlobalTime(post.GetGlobalTime());
  track.SetLocalTime(post.GetLocalTime());
  track.SetStepLength(step_.GetStepLength());
  track.SetTrackStatus(step.is_last ? fStopAndKill : fAlive);
  if (cell_->detector) cell_->detector->Hit(&step_);
}

void HitProcessor::deliver(transport::offload::CellSum const& sum) {
  enter(sum.path, sum.volume);
  transport::offload::SensitiveStep step;
  step.path = sum.path;
  step.volume = sum.volume;
  step.pre = step.post = {to_cm(cell_->touchable->GetTranslation()), {0, 0, 1}};
  step.deposit = sum.deposit;
  step.length = sum.length;
  step.species = Species::electron;
  deliver(step, no_ancestor_, false);
}

void HitProcessor::finish() {
  for (Proxy const& proxy : proxies_) proxy.track->SetUserInformation(nullptr);
  cell_ = nullptr;
  ancestor_ = nullptr;
  stayed_ = false;
}

void HitProcessor::enter(transport::Path path, std::uint32_t volume) {
  cell_ = &touchables_.enter(path);
  path_ = path;
  for (G4StepPoint* const point : {step_.GetPreStepPoint(), step_.GetPostStepPoint()}) {
    point->SetTouchableHandle(cell_->touchable);
    point->SetMaterial(plan_.volumes[volume].material);
    point->SetMaterialCutsCouple(plan_.volumes[volume].couple);
    point->SetSensitiveDetector(cell_->detector);
  }
}

void HitProcessor::use_track(Proxy& proxy) {
  G4Track& track = *proxy.track;
  track.SetTouchableHandle(cell_->touchable);
  track.SetNextTouchableHandle(cell_->touchable);
  if (step_.GetTrack() == &track) return;
  step_.SetTrack(&track);
  for (G4StepPoint* const point : {step_.GetPreStepPoint(), step_.GetPostStepPoint()}) {
    point->SetMass(track.GetDynamicParticle()->GetMass());
    point->SetCharge(track.GetDynamicParticle()->GetCharge());
  }
}

void HitProcessor::use_ancestor(G4Track const& ancestor) {
  ancestor_ = &ancestor;
  step_.GetPreStepPoint()->SetWeight(ancestor.GetWeight());
  step_.GetPostStepPoint()->SetWeight(ancestor.GetWeight());
  for (Proxy const& proxy : proxies_) {
    G4Track& track = *proxy.track;
    track.SetTrackID(ancestor.GetTrackID());
    track.SetParentID(ancestor.GetParentID());
    track.SetWeight(ancestor.GetWeight());
    track.SetCreatorProcess(ancestor.GetCreatorProcess());
    track.SetVertexPosition(ancestor.GetVertexPosition());
    track.SetVertexMomentumDirection(ancestor.GetVertexMomentumDirection());
    track.SetVertexKineticEnergy(ancestor.GetVertexKineticEnergy());
    track.SetLogicalVolumeAtVertex(ancestor.GetLogicalVolumeAtVertex());
    track.SetUserInformation(ancestor.GetUserInformation());  // lent, until `finish`
  }
}

/// A track's first step starts on a boundary if the track did. A later step of some length does,
/// unless it follows a step of the same track that ended inside the volume.
bool HitProcessor::starts_on_boundary(transport::offload::SensitiveStep const& step,
                                      bool track_began_on_boundary) const {
  if (step.number == 0) return track_began_on_boundary;
  return step.length > 0 && !(step.track == track_ && stayed_);
}

}  // namespace fluence::geant4
