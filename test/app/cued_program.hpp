#pragma once

#include <fmt/format.h>

#include <algorithm>
#include <fstream>

#include "app/program.hpp"
#include "support/catch.hpp"

namespace fluence::test {

/// Runs of the program that cues.cpp can interrupt.
class CuedProgram : public Program {
 public:
  CuedProgram() { limit(""); }

  /// From now on, a command such as prlimit starts the program.
  void limit(std::string const& command) {
    // A sanitizer would otherwise insist on being loaded first.
    wrap(fmt::format(
        "{} env ASAN_OPTIONS=\"$ASAN_OPTIONS:verify_asan_link_order=0\" LD_PRELOAD='{}'", command,
        FLUENCE_CUES));
  }

  /// Has a script run a command when its argument is `number`, and removes the other scripts.
  void cue(char const* script, int number, std::string const& command) const {
    forget_cues();
    write(script, fmt::format("[ $1 != {} ] || {}", number, command));
  }

  void forget_cues() const {
    for (char const* name :
         {"on_start", "in_checkpoint", "after_checkpoint", "in_events", "full"}) {
      std::filesystem::remove(path() / name);
    }
  }

  int count_files(std::string const& ending) const {
    return std::ranges::count_if(
        std::filesystem::directory_iterator(path()),
        [&](std::filesystem::path const& file) { return file.string().ends_with(ending); });
  }
};

/// Beside a copy of the stored inputs, results and checkpoints of a format.
class StoredRuns : public CuedProgram {
 public:
  explicit StoredRuns(int format = 1)
      : folder_(source_path(fmt::format("test/formats/{}", format))) {
    for (auto const& file : std::filesystem::directory_iterator(folder_)) {
      write(file.path().filename().string(), bytes_of(file));
    }
  }

  /// Whether a file is still as it is stored.
  bool has_kept(std::string const& name) const {
    return bytes_of(path() / name) == bytes_of(folder_ / name);
  }

  static std::string bytes_of(std::filesystem::path const& file) {
    std::ifstream stream(file, std::ios::binary);
    return {std::istreambuf_iterator<char>(stream), {}};
  }

 private:
  std::filesystem::path folder_;
};

inline std::string either_solver() { return GENERATE("transport", "radiation"); }

}  // namespace fluence::test
