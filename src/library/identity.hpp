#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "io/checkpoint.hpp"
#include "io/result_reader.hpp"

namespace fluence {

/// What makes a problem the one that it is: the input as run, and the contents of the files that it
/// names. Where those lie is no part of it, nor are the keys that only say how to run it.
struct Identity {
  std::string input;
  std::vector<std::string> files;
  std::vector<std::string> hashes;  ///< of each file

  /// These throw InputError.
  static Identity of(std::string input, std::vector<std::filesystem::path> const& files);
  static Identity read(io::CheckpointReader const& checkpoint);
  static Identity read(io::ResultReader const& result);

  void write(io::CheckpointWriter& checkpoint) const;

  /// The value of a key, as text; empty if there is none.
  std::string setting(std::string const& key) const;
  std::optional<std::int64_t> integer(std::string const& key) const;

  /// The old defaults that a stored run had, as KEY=VALUE, where this input leaves the key to the
  /// new one. With them the run goes on as it began.
  std::vector<std::string> old_defaults_needed(Identity const& saved,
                                               std::string const& given) const;

  /// The key that says how far the run goes, and its value in events or ns. A steady solve has 0.
  char const* extent_key() const;
  double extent() const;

  /// In words, what is not as in a stored run's problem. Empty if the two are the same.
  /// `given` is this input without its defaults.
  std::string difference_from(Identity const& saved, std::string const& given) const;

  /// The same, but for the extent and the times of snapshots, which a restart may add to.
  std::string difference_but_extent(Identity const& saved, std::string const& given) const;

  /// The same between the results of a merge, which may differ in their seeds and their events.
  std::string difference_as_part(Identity const& first) const;
};

}  // namespace fluence
