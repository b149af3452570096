#include <G4Electron.hh>
#include <G4EmParameters.hh>
#include <G4EmSaturation.hh>
#include <G4HadronicProcess.hh>
#include <G4LogicalVolume.hh>
#include <G4MuonMinus.hh>
#include <G4ProcessManager.hh>
#include <G4RunManager.hh>
#include <G4TrajectoryContainer.hh>
#include <G4UserLimits.hh>
#include <G4VSolid.hh>
#include <G4VTrajectory.hh>
#include <Randomize.hh>
#include <set>

#include "geant4/offload.hpp"
#include "replay_application.hpp"
#include "support/catch.hpp"

// Lengths are in mm, energies in MeV and times in ns.
namespace fluence::test {
namespace {

struct Estimate {
  double mean = 0;
  double error = 0;
  int events = 0;  ///< in which it is not 0
};

Estimate estimate(std::vector<Scores> const& events, std::string const& name) {
  double sum = 0;
  double squares = 0;
  int nonzero = 0;
  for (Scores const& event : events) {
    auto const found = event.find(name);
    double const value = found == event.end() ? 0 : found->second;
    sum += value;
    squares += value * value;
    nonzero += value != 0;
  }
  double const count = events.size();
  return {sum / count, std::sqrt(std::max(squares - sum * sum / count, 0.0)) / count, nonzero};
}

/// Every score must agree within 4 standard errors and 2%, unless it is too rare to tell. There
/// must be no faults, and at least `least` scores that are known to 10%.
void compare(std::vector<Scores> const& expected, std::vector<Scores> const& found, int least) {
  std::set<std::string> names;
  for (auto const* events : {&expected, &found}) {
    for (Scores const& event : *events) {
      for (auto const& [name, value] : event) names.insert(name);
    }
  }
  int sharp = 0;
  for (std::string const& name : names) {
    Estimate const theirs = estimate(expected, name);
    Estimate const ours = estimate(found, name);
    double const error = std::hypot(theirs.error, ours.error);
    INFO(name << ": " << theirs.mean << " in Geant4 and " << ours.mean << " offloaded, +- "
              << error);
    CHECK_FALSE(name.starts_with("fault"));
    if (theirs.events + ours.events < 20) continue;
    CHECK_THAT(ours.mean, WithinAbs(theirs.mean, 4 * error + 0.02 * std::fabs(theirs.mean)));
    sharp += error < 0.1 * std::fabs(theirs.mean);
  }
  CHECK(sharp >= least);
}

/// Runs a study with and without the offload, which must take a share of the primaries' energy.
void compare(Study study, int least, std::vector<std::string> const& settings = {}) {
  std::vector const expected = run(study, {"mode off"});
  double deposited = 0;
  study.on_event_end = [&, own = study.on_event_end](G4Event const& event) {
    if (own) own(event);
    geant4::Balance const energy = geant4::event_balance();
    deposited += energy.deposited;
    if (std::fabs(energy.deposited + energy.escaped + energy.killed + energy.returned -
                  energy.offloaded) > 1e-9 * energy.offloaded ||
        std::min({energy.deposited, energy.escaped, energy.killed}) < -1e-9) {
      score("fault: the balance");
    }
  };
  compare(expected, run(study, settings), least);
  CHECK(deposited > 0);
}

std::string name_of(G4VProcess const* process) {
  return process ? process->GetProcessName() : "none";
}

std::string name_of(G4Track const& track) { return track.GetDefinition()->GetParticleName(); }

bool is_on_surface(G4TouchableHandle const& touchable, G4ThreeVector const& point) {
  return touchable->GetVolume() &&
         touchable->GetSolid()->Inside(
             touchable->GetHistory()->GetTopTransform().TransformPoint(point)) == kSurface;
}

/// Scores what any step says of itself and its track.
void inspect(G4Step const& step) {
  G4StepPoint const& pre = *step.GetPreStepPoint();
  G4StepPoint const& post = *step.GetPostStepPoint();
  G4Track const& track = *step.GetTrack();
  if (track.GetDefinition()->GetBaryonNumber() > 0) return;
  auto const require = [](bool holds, char const* what) {
    if (!holds) score(std::string("fault: ") + what);
  };
  bool const leaves = post.GetStepStatus() == fGeomBoundary;
  require(!leaves || is_on_surface(pre.GetTouchableHandle(), post.GetPosition()) ||
              is_on_surface(post.GetTouchableHandle(), post.GetPosition()),
          "the surface");
  require(
      leaves == (post.GetPhysicalVolume() && post.GetPhysicalVolume() != pre.GetPhysicalVolume()),
      "the next volume");
  require((post.GetStepStatus() == fWorldBoundary) == !track.GetNextVolume(), "the world's edge");
  require(!leaves || post.GetMaterial() == track.GetNextVolume()->GetLogicalVolume()->GetMaterial(),
          "the next material");
  require(track.GetVolume() == pre.GetPhysicalVolume() && track.GetPosition() == post.GetPosition(),
          "the track's place");
  require(track.GetTrackID() > track.GetParentID(), "the ids");
  require((track.GetCurrentStepNumber() == 1) == (pre.GetStepStatus() == fUndefined),
          "the first step");
  require(track.GetCurrentStepNumber() > 1 || pre.GetPosition() == track.GetVertexPosition(),
          "the vertex");
  require(step.GetDeltaPosition().mag() <= step.GetStepLength() * 1.001 + 1e-6, "the length");

  double given = step.GetTotalEnergyDeposit();
  for (G4Track const* const secondary : *step.GetSecondaryInCurrentStep()) {
    score("makes " + name_of(*secondary) + " by " + name_of(secondary->GetCreatorProcess()));
    require(secondary->GetParentID() == track.GetTrackID() &&
                secondary->GetWeight() == track.GetWeight(),
            "a secondary");
    given += secondary->GetKineticEnergy();
  }
  std::string const cause = name_of(post.GetProcessDefinedStep());
  if (cause != "annihil" && cause != "conv" && !cause.ends_with("Nuclear")) {
    require(std::fabs(pre.GetKineticEnergy() - post.GetKineticEnergy() - given) < 1e-6,
            "the energy");
  }

  score("steps of " + name_of(track) + " ended by " + cause);
  score("steps from status " + std::to_string(pre.GetStepStatus()));
  score("first steps in a volume", step.IsFirstStepInVolume());
  score("weighted deposit", pre.GetWeight() * step.GetTotalEnergyDeposit());
  score("visible energy",
        G4EmParameters::Instance()->GetEmSaturation()->VisibleEnergyDepositionAtAStep(&step));
  score("deposit of tracks from " + track.GetLogicalVolumeAtVertex()->GetName() + " by " +
            name_of(track.GetCreatorProcess()),
        step.GetTotalEnergyDeposit());
  if (!leaves) return;
  score("step number at boundaries", track.GetCurrentStepNumber());
  score("track length at boundaries", track.GetTrackLength());
  score("local time at boundaries", track.GetLocalTime());
  score("proper time at boundaries", track.GetProperTime());
}

std::string printed_by(std::function<void()> const& work) {
  std::ostringstream printed;
  std::streambuf* const usual = std::cout.rdbuf(printed.rdbuf());
  work();
  std::cout.rdbuf(usual);
  return printed.str();
}

std::vector<Shot> const into_slab{{"e-", 5}, {"e+", 3, 0, 0.5}, {"gamma", 0.1}};

TEST_CASE("Every scorer, and a detector's own code, sees what it does in Geant4") {
  Study study{2000, into_slab, Study::Scorers::all};
  study.shots.insert(study.shots.end(), {{"e-", 5, 505}, {"e-", 5, 1005}});
  study.on_hit = inspect;
  compare(study, 45);
}

TEST_CASE("Actions and trajectories see every track once, in Geant4's order") {
  std::vector<std::pair<G4Track const*, int>> stack;  // of the secondaries, with their parents
  std::set<int> ids;
  G4StepPoint last;
  int steps = 0;
  Study study{500, {{"e-", 10, -500}, {"e+", 8}}};
  study.has_trajectories = true;
  study.on_track_start = [&](G4Track const& track) {
    if (!ids.insert(track.GetTrackID()).second) score("fault: an id is used twice");
    if (track.GetParentID() > 0 && !ids.contains(track.GetParentID()))
      score("fault: the parent is yet to come");
    if (track.GetParentID() > 0 && !track.GetUserInformation())
      score("fault: the user's information");
    if (!stack.empty() && stack.back().first == &track) score("tracks in order");
    std::erase_if(stack, [&](auto const& entry) { return entry.first == &track; });
    score("tracks of " + name_of(track));
    steps = 0;
  };
  study.on_step = [&](G4Step const& step) {
    inspect(step);
    if (step.GetTrack()->GetCurrentStepNumber() != ++steps) score("fault: the step number");
    if (steps > 1 && step.GetPreStepPoint()->GetPosition() != last.GetPosition())
      score("fault: a gap");
    last.SetPosition(step.GetPostStepPoint()->GetPosition());
    score("points");
  };
  study.on_track_end = [&](G4Track const& track) {
    if (track.GetTrackStatus() != fStopAndKill) score("fault: the last status");
    score("points");
    for (G4Track const* const secondary : *track.GetStep()->GetSecondary()) {
      secondary->SetUserInformation(new G4VUserTrackInformation);
      stack.emplace_back(secondary, track.GetTrackID());
    }
  };
  study.on_event_end = [&](G4Event const& event) {
    if (event.GetTrajectoryContainer()->size() != ids.size()) score("fault: the trajectories");
    for (G4VTrajectory const* const trajectory : *event.GetTrajectoryContainer()->GetVector()) {
      score("points of trajectories", trajectory->GetPointEntries());
    }
    if (!stack.empty()) score("fault: a secondary was not tracked");
    ids.clear();
  };
  compare(study, 25);

  // Tracks that pass between Geant4 and the device come in another order.
  study.shots = {{"e-", 10}};
  for (Scores const& event : run(study, {"regions DefaultRegionForTheWorld"})) {
    CHECK(event.at("points") == event.at("points of trajectories"));
    CHECK(!event.lower_bound("fault")->first.starts_with("fault"));
  }
}

TEST_CASE("Actions may kill, change and postpone tracks") {
  int stage = 0;
  Study study{1000, {{"e-", 10, -500}, {"e-", 6}}};
  study.classify = [&](G4Track const& track) {
    score("classified " + name_of(track));
    if (name_of(track) != "gamma") return fUrgent;
    if (track.GetKineticEnergy() > 1) return fWaiting;
    if (G4UniformRand() < 0.5) return fKill;
    const_cast<G4Track&>(track).SetWeight(2 * track.GetWeight());
    return fUrgent;
  };
  study.on_stage = [&] { score("stages", ++stage > 0); };
  study.on_event_end = [&](G4Event const&) { stage = 0; };
  study.on_hit = [&](G4Step const& step) {
    G4Track& track = *step.GetTrack();
    score("deposit in stage " + std::to_string(std::min(stage, 2)),
          track.GetWeight() * step.GetTotalEnergyDeposit());
    score("deposit at x", std::fabs(track.GetPosition().x()) < 100
                              ? step.GetTotalEnergyDeposit() * (track.GetPosition().x() + 10)
                              : 0);
    if (track.GetTrackStatus() != fAlive || track.GetVolume()->GetName() != "slab") return;
    if (track.GetPosition().z() > 2) track.SetTrackStatus(fKillTrackAndSecondaries);
    if (track.GetParentID() == 0 && track.GetCurrentStepNumber() == 3) {
      track.SetMomentumDirection({0.8, 0, 0.6});
      step.GetPostStepPoint()->SetMomentumDirection({0.8, 0, 0.6});
    }
  };
  compare(study, 6);
  CHECK_THAT(geant4::differences(), mentions("changes"));
}

TEST_CASE("An event that is aborted has no more hits") {
  Study study{3, std::vector<Shot>(5, {"e-", 50, -500})};
  int hits = 0;
  study.on_hit = [&](G4Step const&) {
    score("hits");
    if (++hits % 30 == 0) G4RunManager::GetRunManager()->AbortEvent();
  };
  for (Scores const& event : run(study)) CHECK(event.at("hits") == 30);
}

TEST_CASE("A scoring mesh sees the offloaded steps") {
  Study study{1500, into_slab};
  study.has_mesh = true;
  // With its usual steps, Geant4's beam is narrower in a mesh than with any shorter ones.
  G4UserLimits limits(0.5);
  volume("slab").SetUserLimits(&limits);
  std::vector const expected = run(study, {"mode off"});
  volume("slab").SetUserLimits(nullptr);
  compare(expected, run(study), 40);
}

TEST_CASE("User limits, and a process of the application's own, are obeyed") {
  G4UserLimits limits(0.5, 15, DBL_MAX, 0.3);
  volume("slab").SetUserLimits(&limits);
  Study study{500, into_slab};
  study.on_hit = [](G4Step const& step) {
    G4StepPoint const& post = *step.GetPostStepPoint();
    if (post.GetCharge() != 0 && step.GetStepLength() > 0.5001) score("fault: a long step");
    if (step.GetTrack()->GetTrackLength() > 55.001 && post.GetCharge() != 0)
      score("fault: a long track");
    score("steps ended by " + name_of(post.GetProcessDefinedStep()));
    score("deposit", step.GetTotalEnergyDeposit());
    score("deposit at z", step.GetTotalEnergyDeposit() * (post.GetPosition().z() + 10));
  };
  limits.SetUserMaxTrackLength(55);
  compare(study, 4);
  volume("slab").SetUserLimits(nullptr);

  study = {1000, into_slab, Study::Scorers::summing};
  study.absorption_length = 15;
  compare(study, 5);
}

TEST_CASE("Muons slow down on the device, and Geant4 has them decay and react") {
  command("/fluence/muons auto");  // the first command makes the processes
  auto& nuclear = dynamic_cast<G4HadronicProcess&>(
      *G4MuonMinus::Definition()->GetProcessManager()->GetProcess("muonNuclear"));
  auto const follow = [](G4Step const& step) {
    G4Track& track = *step.GetTrack();
    if (track.GetParentID() > 0)
      return track.SetTrackStatus(fKillTrackAndSecondaries);  // for speed
    G4StepPoint const& post = *step.GetPostStepPoint();
    score("deposit", step.GetTotalEnergyDeposit());
    score("length in " + step.GetPreStepPoint()->GetPhysicalVolume()->GetName(),
          step.GetStepLength());
    for (G4Track const* const secondary : *step.GetSecondaryInCurrentStep()) {
      std::string const cause = name_of(secondary->GetCreatorProcess());
      if (cause != "muonNuclear") score("makes " + name_of(*secondary) + " by " + cause);
      if (cause == "Decay") score("time of decay", secondary->GetGlobalTime());
    }
    if (name_of(post.GetProcessDefinedStep()) == "muonNuclear") score("nuclear reactions");
  };

  // One stops in the slab, and the other crosses the lead. Sums see the decay's positron too.
  Study study{400, {{"mu+", 12}, {"mu-", 1e5, -500}}};
  study.on_step = follow;
  nuclear.MultiplyCrossSectionBy(3000);
  compare(study, 8);
  nuclear.MultiplyCrossSectionBy(1);
  compare({400, {{"mu+", 12}}, Study::Scorers::summing}, 1);

  // One in 600 of the slow ones decays on its way through the vacuum.
  study = {100, std::vector<Shot>(1000, {"mu+", 11, 250})};
  study.shots.push_back({"mu-", 100});
  study.on_step = follow;
  compare(study, 1);

  auto const offloaded = [](double energy, char const* setting) {
    Study one{1, {{"mu+", energy, 250}}};
    one.on_event_end = [](G4Event const&) { score("tracks", geant4::event_balance().tracks); };
    return run(one, {setting}).at(0).at("tracks");
  };
  CHECK(offloaded(1000, "muons auto") == 1);
  CHECK(offloaded(1000, "muons geant4") == 0);
  CHECK(offloaded(9, "muons auto") == 0);
}

TEST_CASE("Photons and electrons have their nuclear reactions") {
  // G4GammaGeneralProcess smooths the giant resonance, so the photons span it.
  Study study{1500, {}};
  for (int i = 0; i < 100; ++i) study.shots.push_back({"gamma", 9 + 0.1 * i, -500});
  study.on_hit = [](G4Step const& step) {
    G4Track& track = *step.GetTrack();
    if (track.GetParentID() > 0) track.SetTrackStatus(fKillTrackAndSecondaries);  // to save time
    if (name_of(track) != "neutron" || track.GetCurrentStepNumber() > 1) return;
    score("neutrons by " + name_of(track.GetCreatorProcess()));
    score("depth of neutrons", track.GetVertexPosition().z() + 2.5);
  };
  std::vector const expected = run(study, {"mode off"});
  std::string const no_showers = "energy_cut all e- 1 GeV, all e+ 1 GeV";
  compare(expected, run(study, {no_showers}), 2);
  compare(expected, run(study, {no_showers, "hits sums"}), 2);

  auto& nuclear = dynamic_cast<G4HadronicProcess&>(
      *G4Electron::Definition()->GetProcessManager()->GetProcess("electronNuclear"));
  nuclear.MultiplyCrossSectionBy(3000);
  study = {600, {{"e-", 1000, -500}}};
  study.on_hit = [](G4Step const& step) {
    std::string const cause = name_of(step.GetPostStepPoint()->GetProcessDefinedStep());
    if (cause == "electronNuclear" || cause == "ePairProd") score(cause);
  };
  compare(study, 2);
  nuclear.MultiplyCrossSectionBy(1);
}

TEST_CASE("Scorers that only sum get the same from the device's sums") {
  Study study{20, into_slab, Study::Scorers::summing};
  std::vector<Scores> sums;
  CHECK_THAT(printed_by([&] { sums = run(study); }), mentions("returns sums"));
  study.on_step = [](G4Step const&) {};
  std::vector const steps = run(study);
  for (std::size_t i = 0; i < steps.size(); ++i) {
    CHECK(steps[i].size() >= 3);
    for (auto const& [name, value] : steps[i]) CHECK_THAT(sums[i].at(name), WithinRel(value, 1e-8));
  }
}

TEST_CASE("The device cuts tracks and plays roulette, by region") {
  Study study{1000, into_slab};
  study.on_hit = [](G4Step const& step) {
    G4StepPoint const& pre = *step.GetPreStepPoint();
    score("deposit of secondaries",
          step.GetTrack()->GetParentID() > 0 ? pre.GetWeight() * step.GetTotalEnergyDeposit() : 0);
  };
  compare(study, 1, {"roulette Slab e- 0.3 MeV 4, all gamma 1 MeV 2"});

  study.events = 100;
  study.on_hit = [](G4Step const& step) {
    G4StepPoint const& pre = *step.GetPreStepPoint();
    score("deposit", step.GetTotalEnergyDeposit());
    if (pre.GetWeight() >= 2) score("heavy steps");
    if (step.GetStepLength() == 0) return;
    if (pre.GetCharge() < 0 && pre.GetKineticEnergy() < 1) score("slow steps");
    if (pre.GetGlobalTime() > 0.16) score("late steps");
  };
  std::vector const usual = run(study);
  for (auto const& [setting, name] : {std::pair{"energy_cut Slab e- 1 MeV", "slow steps"},
                                      {"time_cut Slab 0.16 ns", "late steps"}}) {
    CHECK(estimate(usual, name).events == 100);
    CHECK(estimate(run(study, {setting}), name).events == 0);
  }
  CHECK(estimate(run(study, {"energy_cut Slab e- 1 MeV"}), "deposit").mean >
        estimate(usual, "deposit").mean);
  CHECK(
      estimate(run(study, {"energy_cut DefaultRegionForTheWorld e- 1 MeV"}), "slow steps").events ==
      100);
  CHECK(estimate(run(study, {"roulette Slab e- 0.3 MeV 4"}), "heavy steps").events > 50);
}

TEST_CASE("The production cuts hold for photons' secondaries if the application says so") {
  Study study{500, std::vector<Shot>(10, {"gamma", 0.2, -500})};
  study.on_hit = [](G4Step const& step) {
    score("deposit of " + name_of(*step.GetTrack()), step.GetTotalEnergyDeposit());
    score("secondaries", step.GetNumberOfSecondariesInCurrentStep());
  };
  command("/process/em/applyCuts true");
  command("/run/physicsModified");
  compare(study, 1);
  command("/process/em/applyCuts false");
  command("/run/physicsModified");
}

TEST_CASE("Geant4 keeps the tracks if no list has its physics, unless the user chooses one") {
  Study study{1, into_slab};
  study.on_event_end = [](G4Event const&) { score("tracks", geant4::event_balance().tracks); };
  command("/process/eLoss/StepFunction 0.8 1 mm");
  CHECK(run(study)[0].at("tracks") == 0);
  CHECK_THAT(geant4::differences(), mentions("step function"));
  CHECK(run(study, {"physics fast"})[0].at("tracks") >= 3);

  // Stricter steps take the precise list.
  command("/process/eLoss/StepFunction 0.2 0.1 mm");
  CHECK_THAT(printed_by([&] { CHECK(run(study)[0].at("tracks") >= 3); }),
             mentions("its precise physics"));
  command("/process/eLoss/StepFunction 0.2 1 mm");
}

}  // namespace
}  // namespace fluence::test
