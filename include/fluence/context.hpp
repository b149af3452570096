#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>

namespace fluence {

struct ProgressReport {
  double fraction = 0;
  std::string text;  ///< the percentage, the rate and the time left
  bool is_last = false;
};

/// By default the library uses all ranks, says nothing and never stops early. The callbacks are
/// called on the thread that called the library. They must not throw, or call it again.
struct ContextOptions {
  /// The ranks that work together, as MPI_Comm_c2f gives them. By default, MPI_COMM_WORLD.
  std::optional<int> communicator = {};

  /// These three are called on the first rank. A note is some lines, without the last newline.
  std::function<void(std::string const&)> on_note = {};
  std::function<void(std::string const&)> on_warning = {};
  std::function<void(ProgressReport const&)> on_progress = {};

  /// Progress is reported twice a second or, for a log, at intervals that grow to a minute.
  bool logs_progress = false;

  /// Called often on every rank, during a solve. Once it is true on any, all throw Interrupted.
  std::function<bool()> should_stop = {};
};

/// Options that print notes, warnings and progress as the command line does.
ContextOptions printing();

/// The ranks, the device and the log with which solvers work. Copies share them, and a solver keeps
/// one. All of its ranks make each call that takes a Context or uses a solver, in the same order.
class Context {
 public:
  /// Starts MPI unless the caller has, which then needs MPI_THREAD_FUNNELED or more. Messages go
  /// through a duplicate of the communicator, so they never meet the caller's.
  explicit Context(ContextOptions options = {});

  int rank() const;
  int size() const;

 private:
  friend class Call;
  struct State;
  std::shared_ptr<State> state_;
};

}  // namespace fluence
