#pragma once

#include <functional>
#include <string>

#include "parallel/world.hpp"

namespace fluence::radiation {

/// Does some work in which no rank waits for another. If it throws on any, all throw what the
/// lowest of those did, as InputError or else as parallel::SharedFailure. All ranks call this
/// together.
void check_together(parallel::World const& world, std::function<void()> const& work);

/// For a message: a thing's name, with this rank's number if there are several.
std::string named_on_rank(std::string const& name, parallel::World const& world);

}  // namespace fluence::radiation
