#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "fluence/problem.hpp"
#include "io/picture.hpp"

namespace fluence {

struct ShowerRequest {
  std::uint64_t event = 0;
  int across = 0;  ///< the axis that points right: 0, 1 or 2 for x, y or z
  int up = 1;
  std::optional<double> width;  ///< cm; by default it frames the charged tracks
  std::size_t most_steps = 0;
};

struct ShowerPicture {
  /// Each step's start and end along the two axes (cm), and its particle's PDG code.
  std::vector<double> steps;
  std::uint64_t steps_taken = 0;  ///< with those beyond `most_steps`
  io::Picture slice;              ///< through the start of the event's first primary
};

/// Transports the primaries of one event of a problem, and keeps their steps. Each rank does all of
/// that. The random numbers are not those that the event has in a run.
ShowerPicture picture_shower(Context const& context, Problem const& problem,
                             ShowerRequest const& request);

}  // namespace fluence
