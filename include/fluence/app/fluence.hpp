#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "../version.hpp"

/// The commands of the fluence program. Each prints its own errors, and returns the exit status.
/// Every rank calls `run` and `check`, as often as it likes. They start MPI and Kokkos, which then
/// last until the process exits, unless the caller has: MPI needs MPI_THREAD_FUNNELED or more.
namespace fluence {

enum ExitStatus : int {
  exit_done = 0,
  exit_failure = 1,
  exit_bad_input = 2,
  exit_stopped = 3,  ///< by a signal, after writing a checkpoint
};

struct RunRequest {
  std::filesystem::path input;
  std::filesystem::path output = {};        ///< by default the input's name with .h5, here
  std::vector<std::string> overrides = {};  ///< each section.key=value
  bool restart = false;  ///< whether to continue the run that has this output, stopped or finished
  bool resume = false;   ///< the same if it has a checkpoint of this problem, and else to begin
  std::optional<std::uint32_t> task = {};  ///< of a job array, which gets its own output and seed
};

/// Lengths here and below are text with a unit, and an empty one takes its default.
struct CheckOptions {
  std::optional<std::uint64_t> overlap_rays = {};  ///< for each daughter and pair of neighbours
  std::string overlap_tolerance = {};
  bool strict = false;          ///< whether an overlap is bad input
  bool graph = false;           ///< whether to print the actions of a transport step
  std::vector<int> ranks = {};  ///< counts on which to simulate a radiation step

  // For that simulation.
  std::uint32_t zones_per_rank = 0;    ///< for weak scaling, or 0
  std::filesystem::path timings = {};  ///< a result of one rank, for its times and counts
  std::string network = {};            ///< a latency and a bandwidth, as in "40e-6,25e9"
};

struct SliceRequest {
  std::filesystem::path geometry;
  std::filesystem::path output = {};  ///< .png or .svg; by default the geometry's name.png, here
  std::string plane = "xy";           ///< the axes that point right and up
  std::string centre = {};
  std::string width = {};
  std::string height = {};
  std::uint32_t pixels = 1000;  ///< along the longer side
  bool by_volume = false;       ///< else each material has a colour
};

/// Solves a problem and writes its results. Until it returns, it handles SIGTERM, SIGUSR1, SIGPIPE
/// and SIGXFSZ.
int run(RunRequest const& request);

/// Validates a problem, and prints its sizes and the memory that it needs, and a detector's
/// overlaps. The input may also be a GDML file alone.
int check(RunRequest const& request, CheckOptions const& options = {});

/// Combines the results of independent transport runs of one problem. One process calls it.
int merge(std::vector<std::filesystem::path> const& results, std::filesystem::path const& output);

/// Prints the volumes that rays cross, as CSV.
int trace(std::filesystem::path const& geometry, std::filesystem::path const& rays);

/// Draws a plane through a detector.
int slice(SliceRequest const& request);

}  // namespace fluence
