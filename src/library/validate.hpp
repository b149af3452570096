#pragma once

#include <memory>
#include <string>

#include "library/call.hpp"
#include "library/job.hpp"

namespace fluence {

struct ValidProblem {
  std::unique_ptr<Task> task;
  std::string sizes;    ///< of this rank, under a line that describes the problem
  bool speaks = false;  ///< whether this is the rank that needs most memory
};

/// On all ranks together. Throws BadInput.
ValidProblem read_and_measure(Call const& call, Problem const& problem);

}  // namespace fluence
