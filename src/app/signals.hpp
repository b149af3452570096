#pragma once

#include <array>
#include <csignal>

namespace fluence {

/// While it lives, SIGTERM and SIGUSR1 are only noted, and a write to a closed pipe or past the
/// limit on a file's size only fails. Then the caller's handlers are put back.
class RunSignals {
 public:
  RunSignals();
  ~RunSignals();
  RunSignals(RunSignals const&) = delete;
  RunSignals& operator=(RunSignals const&) = delete;

  /// Takes the signals back from any library that has taken them as it started. Open MPI can load
  /// LLVM through hwloc, for one, and that swallows SIGUSR1.
  static void claim();

  static bool ask_to_stop();

 private:
  static constexpr std::array handled{SIGTERM, SIGUSR1, SIGPIPE, SIGXFSZ};

  std::array<struct sigaction, handled.size()> handlers_{};
  sigset_t blocked_{};
};

}  // namespace fluence
