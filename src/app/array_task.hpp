#pragma once

#include "fluence/app/fluence.hpp"
#include "fluence/problem.hpp"

/// What sets the tasks of a job array apart.
namespace fluence {

/// The file of results, by default the input's name with .h5. A task makes NAME.h5 NAME-taskN.h5.
std::filesystem::path output_of_task(RunRequest const& request);

/// Adds the override that gives a transport run its task's seed. Throws InputError.
void set_seed_of_task(Problem& problem, std::uint32_t task);

}  // namespace fluence
