#pragma once

#include "io/result_file.hpp"
#include "radiation/output/results.hpp"
#include "radiation/problem/problem.hpp"

namespace fluence::radiation {

/// Writes the datasets of docs/output.md, but for the input and the timings. All ranks call this
/// together, and none holds more than its share of any field or of the mesh.
void write_results(io::ResultFile& file, Problem const& problem, Results const& results);

}  // namespace fluence::radiation
