#pragma once

#include <functional>

#include "fluence/app/fluence.hpp"
#include "fluence/problem.hpp"
#include "library/call.hpp"

/// Turns the library's exceptions into messages and exit statuses.
namespace fluence {

/// For a command that one process carries out. It prints the log, and any failure.
int run_alone(std::function<void()> const& command);

/// For a command that all ranks carry out. A failure that not all of them are known to meet ends
/// the job, since the others may be hours from noticing it.
int run_on_all_ranks(ContextOptions options, std::function<int(Context const&)> const& command);

/// On all ranks together: the request's input, with its overrides.
Problem read_request(Call const& call, RunRequest const& request);

/// Throws std::runtime_error if any of the standard output has been lost.
void flush_output();

}  // namespace fluence
