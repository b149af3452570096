#pragma once

#include <G4ThreeVector.hh>
#include <string>
#include <vector>

/// The command line, in Geant4's units.
struct Options {
  std::string geometry;
  std::string sensitive = ".*";  ///< or empty for none
  G4ThreeVector field;
  std::string physics = "matched";
  bool optical = false;
  double birks = 0;
  std::string mode = "offload";
  std::string hits = "steps";
  std::string macro;

  std::string particle = "e-";
  double energy = 0;
  G4ThreeVector position;
  G4ThreeVector direction;
  std::vector<int> primaries{1};
  std::string hepmc;

  int events = 0;  ///< 0 for those of the HepMC3 file, or one for each of `primaries`
  int seed = 1;
  std::string run_manager = "mt";
  int threads = 1;
  std::string output = "calorimeter.h5";
};

/// Exits after --help, and throws std::invalid_argument at a fault.
Options parse_options(int argc, char** argv);
