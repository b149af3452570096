#pragma once

#include "fluence/problem.hpp"
#include "io/input.hpp"

namespace fluence {

/// The problem's keys, for a solver to read. Throws InputError.
io::Section load_input(Problem const& problem);

}  // namespace fluence
