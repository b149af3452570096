#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "io/result_reader.hpp"

/// The MCPL files that stand beside a result, one for each of its phase-space tallies.
namespace fluence::transport {

/// That of out.h5 is out.TALLY.mcpl.
std::filesystem::path mcpl_beside(std::filesystem::path results, std::string const& tally);

std::vector<std::string> phase_space_tallies(io::ResultReader const& result);

/// Writes them from a finished result, a piece at a time. Returns a line of text for each.
std::string write_mcpl_files(std::filesystem::path const& results);

}  // namespace fluence::transport
