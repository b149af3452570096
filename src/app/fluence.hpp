#pragma once

#include <filesystem>
#include <string>
#include <vector>

/// The commands of the fluence program. Each prints its own errors, and returns the exit status.
/// `run` and `check` start and end MPI, unless the caller has started it; every rank calls them.
namespace fluence {

enum ExitStatus : int {
  exit_done = 0,
  exit_failure = 1,
  exit_bad_input = 2,
};

struct RunRequest {
  std::filesystem::path input;
  std::filesystem::path output = {};        ///< by default the input's name with .h5, here
  std::vector<std::string> overrides = {};  ///< each section.key=value
  bool restart = false;
};

/// Solves a problem and writes its results.
int run(RunRequest const& request);

/// Validates a problem, and prints its sizes and the memory that it needs.
int check(RunRequest const& request);

/// Prints the volumes that rays cross, as CSV.
int trace(std::filesystem::path const& geometry, std::filesystem::path const& rays);

char const* version();

}  // namespace fluence
