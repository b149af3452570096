#pragma once

#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "transport/offload/settings.hpp"

namespace fluence::geant4 {

enum class Mode { offload, off, speed_of_light };

/// What a sensitive detector is given.
enum class Hits { steps, deposits, sums };

/// Where optical photons are made and transported.
enum class Light { automatic, device, geant4 };

/// One item of the settings time_cut, energy_cut and roulette.
struct RegionRule {
  std::vector<std::string> regions;  ///< one, or none for all
  transport::Species species = transport::Species::photon;
  double value = 0;  ///< a time or an energy
  float factor = 1;
};

/// The settings, parsed and checked.
struct Options {
  Mode mode = Mode::offload;
  Hits hits = Hits::steps;
  bool muons = true;  ///< whether the device may take them
  Light light = Light::automatic;
  std::vector<std::string> regions;  ///< empty for all
  std::optional<double> field_map;   ///< the spacing of a field map's grid
  std::optional<transport::PhysicsList> physics;
  std::vector<RegionRule> time_cuts;
  std::vector<RegionRule> energy_cuts;
  std::vector<RegionRule> roulettes;
  transport::offload::Tuning tuning;
  bool verbose = false;
};

/// One /fluence/ command: its name, default value, help text and parser.
struct Setting {
  char const* name;
  char const* initial;
  char const* guidance;
  void (*read)(std::string const& value, Options& options);
};

std::span<Setting const> all_settings();

/// The settings as text, from the environment, `set` or the defaults, in that order of precedence.
/// The constructor and `set` throw std::invalid_argument for a bad name or value.
class UserSettings {
 public:
  /// Reads the environment.
  UserSettings();

  void set(std::string const& name, std::string const& value);
  std::string const& get(std::string const& name) const;
  Options options() const;

  /// NAME=VALUE for each environment variable that overrules a value given to `set`.
  std::vector<std::string> overruling() const;

 private:
  std::map<std::string, std::string> given_;
  std::map<std::string, std::string> initial_;
  std::map<std::string, std::string> environment_;
};

}  // namespace fluence::geant4
