#pragma once

#include <filesystem>
#include <string>

#include "io/result_file.hpp"
#include "radiation/output/results.hpp"
#include "radiation/problem/problem.hpp"

namespace fluence::radiation {

/// Writes the datasets of docs/output.md, but for the input and the timings. All ranks call this
/// together, and none holds more than its share of any field or of the mesh.
void write_results(io::ResultFile& file, Problem const& problem, Results const& results);

/// False if the file's own name has a colon. XDMF ends the name there, and has no way to escape it.
bool xdmf_can_name(std::filesystem::path const& results_file);

/// An XDMF file that shows ParaView the snapshots and the final state. It must lie beside
/// `results_file`, which must have been written with `problem.output.xdmf` set.
std::string xdmf_text(std::filesystem::path const& results_file, Problem const& problem,
                      Results const& results);

}  // namespace fluence::radiation
