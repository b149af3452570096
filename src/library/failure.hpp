#pragma once

#include <functional>
#include <string>

#include "fluence/app/fluence.hpp"

namespace fluence {

/// Any exception as a value, which ranks can share.
struct Failure {
  int status = exit_done;
  std::string message;
  bool is_shared = false;  ///< whether every rank has met it

  /// Throws BadInput or Error, unless nothing has failed.
  void raise() const;
};

Failure attempt(std::function<void()> const& work);

/// The message for standard output that `errno` kept from being written.
std::string lost_output(int fault);

}  // namespace fluence
