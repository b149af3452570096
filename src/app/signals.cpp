#include "app/signals.hpp"

#include <atomic>

namespace fluence {
namespace {

std::atomic<bool> signalled = false;  // any thread may take a signal

}  // namespace

StopSignals::StopSignals() {
  signalled = false;
  struct sigaction note {};
  note.sa_handler = [](int /*signal*/) { signalled = true; };
  note.sa_flags = SA_RESTART;  // so that no read or write fails for it
  sigemptyset(&note.sa_mask);
  sigaction(SIGTERM, &note, &terminate_);
  sigaction(SIGUSR1, &note, &user_);

  // A process inherits the signals that its launcher blocks.
  sigset_t both;
  sigemptyset(&both);
  sigaddset(&both, SIGTERM);
  sigaddset(&both, SIGUSR1);
  pthread_sigmask(SIG_UNBLOCK, &both, &blocked_);
}

StopSignals::~StopSignals() {
  pthread_sigmask(SIG_SETMASK, &blocked_, nullptr);
  sigaction(SIGTERM, &terminate_, nullptr);
  sigaction(SIGUSR1, &user_, nullptr);
}

bool StopSignals::have_come() { return signalled; }

}  // namespace fluence
