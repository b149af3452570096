#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "io/result_reader.hpp"

namespace fluence::transport {

/// A result that is to be merged.
struct MergePart {
  std::filesystem::path file;
  std::string options;  ///< that set its seed and its events, for replaying a failed track
};

/// The /tallies, /counters, /source and /failures of runs of one problem with different seeds, as
/// one result. It has one file open at a time. Throws InputError.
io::Datasets merge_results(std::vector<MergePart> const& parts);

}  // namespace fluence::transport
