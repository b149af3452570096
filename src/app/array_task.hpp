#pragma once

#include "app/fluence.hpp"

/// What sets the tasks of a job array apart. Without `request.task`, these change nothing.
namespace fluence {

/// The file of results: NAME.h5 becomes NAME-taskN.h5.
std::filesystem::path output_of_task(RunRequest const& request);

/// Adds the override that gives a transport run its task's seed. Throws InputError.
void set_seed_of_task(RunRequest& request);

}  // namespace fluence
