#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "io/checkpoint.hpp"

namespace fluence {

/// What makes a problem the one that it is: the input as run, and the contents of the files that it
/// names. Where those lie is no part of it, nor are the keys that only say how to run it.
struct Identity {
  std::string input;
  std::vector<std::string> files;
  std::vector<std::string> hashes;  ///< of each file

  /// Throws InputError.
  static Identity of(std::string input, std::vector<std::filesystem::path> const& files);
  static Identity read(io::CheckpointReader const& checkpoint);
  void write(io::CheckpointWriter& checkpoint) const;

  /// In words, what is not as in a checkpoint's problem. Empty if the two are the same.
  /// `given` is this input without its defaults.
  std::string difference_from(Identity const& saved, std::string const& given) const;
};

}  // namespace fluence
