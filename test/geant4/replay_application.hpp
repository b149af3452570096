#pragma once

#include <G4ClassificationOfNewTrack.hh>
#include <G4Event.hh>
#include <G4Step.hh>
#include <functional>
#include <map>
#include <string>
#include <vector>

/// A serial Geant4 application, whose actions each run chooses. Along z from -10 mm it has a `slab`
/// of scintillator, 20 mm thick, in the region Slab. Beside that are a hollow `ball` and a `pipe`
/// of water at x = 500 and 1000 mm, and 5 mm of `lead` at x = -500 mm.
namespace fluence::test {

/// Sums for one event, by name.
using Scores = std::map<std::string, double>;

struct Shot {
  std::string particle;
  double energy = 0;
  double x = 0;  ///< it starts at z = -50 mm, along z
  double weight = 1;
};

struct Study {
  enum class Scorers { none, summing, all };

  int events = 1;
  std::vector<Shot> shots;
  Scorers scorers = Scorers::none;  ///< in the slab, the ball and the pipe
  bool has_mesh = false;            ///< over the slab, with 5 x 1 x 8 bins
  bool has_trajectories = false;

  // Each of these that is set has its action, detector or process.
  std::function<void(G4Step const&)> on_hit = {};  ///< in the slab and the lead
  std::function<void(G4Step const&)> on_step = {};
  std::function<void(G4Track const&)> on_track_start = {};
  std::function<void(G4Track const&)> on_track_end = {};
  std::function<G4ClassificationOfNewTrack(G4Track const&)> classify = {};
  std::function<void()> on_stage = {};
  std::function<void(G4Event const&)> on_event_end = {};
  double absorption_length = 0;  ///< of a process `absorber` that kills any track in the slab
};

/// Adds to a score of the current event.
void score(std::string const& name, double value = 1);

/// A run, always from the same seed, with the default settings but for some such as "mode off".
std::vector<Scores> run(Study const& study, std::vector<std::string> const& settings = {});

/// Throws if the command fails.
void command(std::string const& text);

G4LogicalVolume& volume(std::string const& name);

}  // namespace fluence::test
