#pragma once

#include <csignal>

namespace fluence {

/// While it lives, SIGTERM and SIGUSR1 are only noted. Then the caller's handlers are put back.
class StopSignals {
 public:
  StopSignals();
  ~StopSignals();
  StopSignals(StopSignals const&) = delete;
  StopSignals& operator=(StopSignals const&) = delete;

  static bool have_come();

 private:
  struct sigaction terminate_ {};
  struct sigaction user_ {};
  sigset_t blocked_{};
};

}  // namespace fluence
