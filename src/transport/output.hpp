#pragma once

#include "io/result_file.hpp"
#include "transport/model.hpp"
#include "transport/results.hpp"

namespace fluence::transport {

/// Writes /tallies, /counters, /source and /failures; docs/output.md describes them.
void write_results(io::ResultFile& file, Model const& model, Results const& results);

}  // namespace fluence::transport
