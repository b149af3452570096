#pragma once

#include "io/result_file.hpp"
#include "transport/simulation.hpp"

namespace fluence::transport {

/// Writes /tallies and /counters; docs/output.md describes them.
void write_results(io::ResultFile& file, Problem const& problem, Results const& results);

}  // namespace fluence::transport
