#pragma once

#include <filesystem>

#include "radiation/model/model.hpp"

namespace fluence::radiation {

/// What a step does on one rank, and how long that takes. The defaults are those of
/// inputs/radiation/sphere.toml on an H100.
struct StepProfile {
  Machine machine = Machine::gpu();
  double sweeps = 7.25;
  double diffusion_iterations = 30;

  /// The seconds of all but the sweeps, for each corner and group.
  double rest = 3.2e-9;
};

/// From the result of a run on one rank, of the model's problem or a like one with `dimensions`.
/// Throws InputError.
StepProfile read_step_profile(std::filesystem::path const& result, Model const& model,
                              int dimensions);

}  // namespace fluence::radiation
