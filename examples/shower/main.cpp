#include <cstdio>
#include <string>

#include "app/fluence.hpp"

/// Runs ten showers of a chosen energy in the detector of an input, and writes shower.h5.
int main(int argc, char** argv) {
  if (argc != 3) {
    std::fputs("Usage: shower INPUT.toml ENERGY, as in: shower testem3.toml '1 GeV'\n", stderr);
    return fluence::exit_bad_input;
  }
  return fluence::run({.input = argv[1],
                       .output = "shower.h5",
                       .overrides = {"run.events=10", std::string("source.energy=") + argv[2]}});
}
