#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "radiation/model/model.hpp"

namespace fluence::radiation {

struct ForecastRequest {
  std::vector<int> ranks;
  std::optional<double> zones_per_rank;  ///< for weak scaling; else the mesh is as it is
  std::filesystem::path timings;         ///< a result of one rank; else the figures are an H100's
  std::optional<parallel::Network> network;
};

/// A table of the simulated time of a step, and its efficiency, on each number of ranks. `model` is
/// that of one rank alone. Throws InputError.
std::string forecast_scaling(Model const& model, ForecastRequest const& request);

}  // namespace fluence::radiation
