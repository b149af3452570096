#include "geant4/options.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <cstdlib>

#include "core/error.hpp"
#include "core/text.hpp"
#include "io/quantity.hpp"

namespace fluence::geant4 {
namespace {

std::size_t index_among(std::string const& word, std::vector<std::string> const& known) {
  auto const found = std::ranges::find(known, lower_case(word));
  if (found != known.end()) return found - known.begin();
  throw std::invalid_argument(fmt::format("is not known; use one of {}", fmt::join(known, ", ")));
}

void read_mode(std::string const& value, Options& options) {
  options.mode = static_cast<Mode>(index_among(value, {"offload", "off", "speed-of-light"}));
}

void read_hits(std::string const& value, Options& options) {
  options.hits = static_cast<Hits>(index_among(value, {"steps", "deposits", "sums"}));
}

void read_light(std::string const& value, Options& options) {
  options.light = static_cast<Light>(index_among(value, {"auto", "device", "geant4"}));
}

void read_muons(std::string const& value, Options& options) {
  options.muons = index_among(value, {"auto", "geant4"}) == 0;
}

void read_regions(std::string const& value, Options& options) {
  if (same_word(value, "all")) return;
  for (std::string_view const name : split(value, ",")) {
    if (name.empty()) throw std::invalid_argument("lacks a name; use all, or names and commas");
    options.regions.emplace_back(name);
  }
}

void read_field_map(std::string const& value, Options& options) {
  if (same_word(value, "none")) return;
  std::vector const lengths = io::parse_quantity(value, io::Dimension::length);
  if (lengths.size() != 1 || !(lengths[0] > 0)) {
    throw std::invalid_argument("is not one positive length; use none, or one such as 2 cm");
  }
  options.field_map = lengths[0];
}

void read_physics(std::string const& value, Options& options) {
  std::size_t const index = index_among(value, {"auto", "fast", "standard", "precise"});
  if (index > 0) options.physics = static_cast<transport::PhysicsList>(index - 1);
}

/// Reads items such as `example`, with commas between: a region, a particle if the quantity is an
/// energy, the quantity, and any factor.
std::vector<RegionRule> read_rules(std::string const& value, io::Dimension dimension,
                                   bool has_factor, char const* example) {
  std::vector<RegionRule> rules;
  if (same_word(value, "none")) return rules;
  bool const has_species = dimension == io::Dimension::energy;
  std::invalid_argument const malformed(
      fmt::format("is wrong; use none, or items such as '{}' with commas between", example));
  for (std::string_view const item : split(value, ",")) {
    std::vector<std::string_view> words = split(item, " \t");
    std::erase(words, "");
    if (words.size() < 2U + has_species + has_factor) throw malformed;
    RegionRule& rule = rules.emplace_back();
    if (!same_word(words[0], "all")) rule.regions.emplace_back(words[0]);
    if (has_species) {
      rule.species = static_cast<transport::Species>(
          index_among(std::string(words[1]), {"e-", "e+", "gamma"}));
    }
    double const factor = has_factor ? parse_number(words.back()).value_or(0) : 1;
    std::vector const quantity = io::parse_quantity(
        fmt::format("{}",
                    fmt::join(words.begin() + 1 + has_species, words.end() - has_factor, " ")),
        dimension);
    if (quantity.size() != 1 || !(quantity[0] >= 0) || !(factor >= 1 && factor <= 1e6))
      throw malformed;
    rule.value = quantity[0];
    rule.factor = static_cast<float>(factor);
  }
  return rules;
}

void read_time_cut(std::string const& value, Options& options) {
  options.time_cuts = read_rules(value, io::Dimension::time, false, "Calorimeter 500 ns");
}

void read_energy_cut(std::string const& value, Options& options) {
  options.energy_cuts = read_rules(value, io::Dimension::energy, false, "Calorimeter e- 100 keV");
}

void read_roulette(std::string const& value, Options& options) {
  options.roulettes =
      read_rules(value, io::Dimension::energy, true, "Calorimeter gamma 0.5 MeV 10");
}

void read_tuning(std::string const& value, Options& options) {
  try {
    if (!same_word(value, "auto"))
      options.tuning = transport::offload::read_tuning(value, "the list");
  } catch (InputError const& error) {
    throw std::invalid_argument(fmt::format("is wrong in {}", error.what()));
  }
}

void read_verbose(std::string const& value, Options& options) {
  options.verbose = index_among(value, {"0", "1"}) == 1;
}

constexpr std::array setting_table{
    Setting{"mode", "offload", "offload, off, or speed-of-light, which kills the tracks",
            read_mode},
    Setting{"hits", "steps", "What sensitive detectors get: steps, deposits or sums", read_hits},
    Setting{"light", "auto", "Where optical photons are transported: auto, device or geant4",
            read_light},
    Setting{"muons", "auto", "auto offloads those with the standard processes; geant4 keeps them",
            read_muons},
    Setting{"regions", "all", "The regions to offload, with commas between, or all", read_regions},
    Setting{"field_map", "none", "The spacing at which to sample fields that are not uniform",
            read_field_map},
    Setting{"physics", "auto",
            "auto follows the application; or Fluence's list fast, standard or precise",
            read_physics},
    Setting{"time_cut", "none", "When the device kills tracks, such as Calorimeter 500 ns",
            read_time_cut},
    Setting{"energy_cut", "none", "Where the device stops tracks, such as Calorimeter e- 100 keV",
            read_energy_cut},
    Setting{"roulette", "none",
            "Which secondaries the device thins, and by what factor, such as Calorimeter gamma 0.5 "
            "MeV 10",
            read_roulette},
    Setting{"tuning", "auto", "How the device is scheduled, such as slots=65536", read_tuning},
    Setting{"verbose", "0", "1 prints the device's work after each run", read_verbose}};

Setting const& setting_named(std::string const& name) {
  std::vector<std::string> names;
  for (Setting const& setting : setting_table) {
    if (name == setting.name) return setting;
    names.emplace_back(setting.name);
  }
  throw std::invalid_argument(
      fmt::format("Fluence has no setting '{}'; use one of {}", name, fmt::join(names, ", ")));
}

std::string variable_of(std::string name) {
  for (char& letter : name) letter = static_cast<char>(std::toupper(letter));
  return "FLUENCE_" + name;
}

std::string checked(Setting const& setting, std::string const& origin, std::string_view text) {
  std::string value(trim(text));
  try {
    Options unused;
    setting.read(value, unused);
  } catch (std::invalid_argument const& error) {
    throw std::invalid_argument(fmt::format("{}: '{}' {}", origin, value, error.what()));
  }
  return value;
}

}  // namespace

std::span<Setting const> all_settings() { return setting_table; }

UserSettings::UserSettings() {
  for (Setting const& setting : setting_table) {
    initial_[setting.name] = setting.initial;
    std::string const variable = variable_of(setting.name);
    char const* const value = std::getenv(variable.c_str());
    if (value && *value != '\0') environment_[setting.name] = checked(setting, variable, value);
  }
}

void UserSettings::set(std::string const& name, std::string const& value) {
  std::string accepted = checked(setting_named(name), "/fluence/" + name, value);
  given_[name] = std::move(accepted);
}

std::string const& UserSettings::get(std::string const& name) const {
  if (environment_.contains(name)) return environment_.at(name);
  return given_.contains(name) ? given_.at(name) : initial_.at(setting_named(name).name);
}

Options UserSettings::options() const {
  Options options;
  for (Setting const& setting : setting_table) setting.read(get(setting.name), options);
  return options;
}

std::vector<std::string> UserSettings::overruling() const {
  std::vector<std::string> variables;
  for (auto const& [name, value] : given_) {
    if (name == "regions" ? value != get(name) : !same_word(value, get(name)))
      variables.push_back(variable_of(name) + "=" + get(name));
  }
  return variables;
}

}  // namespace fluence::geant4
