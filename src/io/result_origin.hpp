#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace fluence::io {

/// What a file of results says of the run that made it.
struct ResultOrigin {
  std::string commit;
  std::string input;                ///< as run
  std::vector<std::string> hashes;  ///< of the files that the input names
};

/// Nothing, unless the file is the readable result of one run.
std::optional<ResultOrigin> read_origin(std::filesystem::path const& results);

}  // namespace fluence::io
