#pragma once

#include "fluence/problem.hpp"
#include "io/input.hpp"

namespace fluence {

/// The problem's keys, for a solver to read. Throws InputError.
io::Section load_input(Problem const& problem);

/// The same, for a problem that must be of this solver.
io::Section load_input(Problem const& problem, std::string_view solver);

}  // namespace fluence
