#include "options.hpp"

#include <CLI/CLI.hpp>
#include <G4SystemOfUnits.hh>
#include <G4UnitsTable.hh>
#include <sstream>
#include <stdexcept>

namespace {

/// Reads a Value, and then a unit of one of Geant4's categories unless that is empty.
template <class Value>
Value parse_quantity(CLI::Option const& option, std::string const& category) {
  auto const text = option.as<std::string>();
  std::istringstream words(text);
  Value value{};
  if constexpr (std::is_same_v<Value, double>) {
    words >> value;
  } else {
    words >> value[0] >> value[1] >> value[2];
  }
  std::string unit;
  bool const has_unit = !category.empty() && words >> unit &&
                        G4UnitDefinition::IsUnitDefined(unit) &&
                        G4UnitDefinition::GetCategory(unit) == category;
  if (!words || has_unit == category.empty() || words >> unit) {
    throw std::invalid_argument(option.get_name() + " is '" + text + "'; write it like '" +
                                option.get_default_str() + "'");
  }
  return has_unit ? value * G4UnitDefinition::GetValueOf(unit) : value;
}

}  // namespace

Options parse_options(int argc, char** argv) {
  Options o;
  CLI::App app("Simulates a calorimeter with Geant4, and offloads its showers to Fluence");
  app.option_defaults()->always_capture_default();
  auto const quantity = [&](char const* name, char const* help, char const* value) {
    return app.add_option(name)->description(help)->type_name("TEXT")->default_str(value);
  };

  app.add_option("geometry", o.geometry, "A GDML file")->required()->check(CLI::ExistingFile);
  auto* const sensitive =
      app.add_option("--sensitive", o.sensitive, "A regular expression for the sensitive volumes");
  auto* const field = quantity("--field", "A uniform magnetic field", "0 0 0 T");
  app.add_option("--physics", o.physics, "FTFP_BERT with Fluence's electromagnetic models, or not")
      ->transform(CLI::IsMember({"matched", "stock"}, CLI::ignore_case));
  auto* const optical = app.add_flag("--optical", o.optical, "Make light, and record the sensors");
  app.add_option("--birks", o.birks, "Birks' constant of every scintillator, in mm/MeV")
      ->check(CLI::Range(0.0, 1000.0))
      ->needs(optical);
  app.add_option("--mode", o.mode, "offload, off or speed-of-light");
  app.add_option("--hits", o.hits, "What the sensitive detector gets: steps, deposits or sums");
  app.add_option("--macro", o.macro, "Commands to run before initialisation")
      ->check(CLI::ExistingFile);

  auto* const particle = app.add_option("--particle", o.particle, "The gun's, as Geant4 names it");
  auto* const energy = quantity("--energy", "The gun's kinetic energy", "10 GeV");
  auto* const position = quantity("--position", "The gun's position", "0 0 0 cm");
  auto* const direction = quantity("--direction", "The gun's direction", "1 0 0");
  auto* const primaries =
      app.add_option("--primaries", o.primaries, "In an event; events take a list's in turn")
          ->delimiter(',')
          ->allow_extra_args(false)
          ->check(CLI::Range(0, 1'000'000));
  app.add_option("--hepmc", o.hepmc, "A HepMC3 text file, in place of the gun")
      ->check(CLI::ExistingFile)
      ->excludes(particle, energy, position, direction, primaries);

  app.add_option("--events", o.events, "By default the file's, or one for each of --primaries")
      ->default_str("")
      ->check(CLI::Range(1, 10'000'000));
  app.add_option("--seed", o.seed)->check(CLI::Range(1, 1'000'000'000));
  app.add_option("--run-manager", o.run_manager)
      ->transform(CLI::IsMember({"serial", "mt", "tasking"}, CLI::ignore_case));
  app.add_option("--threads", o.threads)->check(CLI::Range(1, 1024));
  app.add_option("-o,--output", o.output, "An HDF5 file");

  try {
    app.parse(argc, argv);
  } catch (CLI::Success const& help) {
    std::exit(app.exit(help));
  } catch (CLI::ParseError const& error) {
    throw std::invalid_argument(error.what() + std::string("; see --help"));
  }
  if (o.optical && sensitive->empty()) o.sensitive.clear();
  o.birks *= mm / MeV;
  o.field = parse_quantity<G4ThreeVector>(*field, "Magnetic flux density");
  o.energy = parse_quantity<double>(*energy, "Energy");
  o.position = parse_quantity<G4ThreeVector>(*position, "Length");
  o.direction = parse_quantity<G4ThreeVector>(*direction, "");
  if (o.field.mag() > 1000 * tesla) throw std::invalid_argument("--field is above 1000 T");
  if (o.run_manager == "serial" && o.threads > 1) {
    throw std::invalid_argument("the serial run manager has one thread; choose mt or tasking");
  }
  return o;
}
