#pragma once

#include <span>
#include <vector>

#include "radiation/material/postfix.hpp"

namespace mu {
class Parser;
}

/// muparser reads a formula and folds its constants. These turn its bytecode into a program.
namespace fluence::radiation {

/// Replaces muparser's functions, which differ between its versions, with the stack machine's.
void define_functions(mu::Parser& parser);

/// For a parser with those functions, which has evaluated its formula once. `energy` is where it
/// finds E, and `parameters` the further variables. Throws std::invalid_argument.
std::vector<postfix::Instruction> translate_bytecode(mu::Parser const& parser, double const* energy,
                                                     std::span<double const> parameters);

}  // namespace fluence::radiation
