#pragma once

#include <functional>
#include <string>
#include <string_view>

#include "app/fluence.hpp"
#include "parallel/world.hpp"

/// Turns exceptions into messages and exit statuses.
namespace fluence {

struct Failure {
  int status = exit_done;
  std::string message;
  bool is_shared = false;  ///< whether every rank has met it

  /// Prints the message, if there is one, and returns the status.
  int report() const;
};

/// This never throws, so that a log on a full disk cannot end a run.
void warn(std::string_view message);

/// Throws std::runtime_error if any of the standard output has been lost.
void flush_output();

Failure attempt(std::function<void()> const& work);

/// Starts the libraries, and returns the status of a command that all ranks carry out.
int with_world(std::function<int(parallel::World const&)> const& command);

/// For work that every rank finishes soon. If any rank fails, the lowest of those reports it, and
/// all return its status. One that has left the others waiting ends the job instead.
int attempt_together(parallel::World const& world, std::function<void()> const& work);

/// For work in which ranks wait for each other. A failure that not all of them meet ends the job,
/// since the others may be hours from noticing it.
int attempt_or_abort(parallel::World const& world, std::function<void()> const& work);

}  // namespace fluence
