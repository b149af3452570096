#pragma once

#include <filesystem>

#include "context.hpp"
#include "problem.hpp"
#include "result.hpp"

namespace fluence {

struct RunOptions {
  /// With one, the run writes its results and checkpoints as `fluence run -o` does. Without, every
  /// rank gets the results in memory, and the other options must be off.
  std::filesystem::path output = {};
  bool restart = false;  ///< whether to continue the run that has this output, stopped or finished
  bool resume = false;   ///< the same if it has a checkpoint of this problem, and else to begin
  bool keep_earlier = false;  ///< whether a different result there gets a number, and so survives
};

/// Solves a problem of either solver.
Result run(Context const& context, Problem const& problem, RunOptions const& options = {});

}  // namespace fluence
