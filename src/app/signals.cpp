#include "app/signals.hpp"

#include <atomic>

namespace fluence {
namespace {

std::atomic<bool> signalled = false;  // any thread may take a signal

}  // namespace

RunSignals::RunSignals() {
  signalled = false;
  pthread_sigmask(SIG_SETMASK, nullptr, &blocked_);
  for (std::size_t i = 0; i < handled.size(); ++i) sigaction(handled[i], nullptr, &handlers_[i]);
  claim();
}

void RunSignals::claim() {
  struct sigaction note {};
  note.sa_handler = [](int signal) {
    if (signal == SIGTERM || signal == SIGUSR1) signalled = true;
  };
  note.sa_flags = SA_RESTART;  // so that no read or write fails for it
  sigemptyset(&note.sa_mask);
  sigset_t all;
  sigemptyset(&all);
  for (int const signal : handled) {
    sigaction(signal, &note, nullptr);
    sigaddset(&all, signal);
  }
  pthread_sigmask(SIG_UNBLOCK, &all, nullptr);  // a process inherits what its launcher blocks
}

RunSignals::~RunSignals() {
  pthread_sigmask(SIG_SETMASK, &blocked_, nullptr);
  for (std::size_t i = 0; i < handled.size(); ++i) sigaction(handled[i], &handlers_[i], nullptr);
}

bool RunSignals::ask_to_stop() { return signalled; }

}  // namespace fluence
