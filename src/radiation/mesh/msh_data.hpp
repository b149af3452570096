#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "parallel/world.hpp"

namespace fluence::radiation {

/// The values of a view of $ElementData for the elements with these tags. The view
/// needs no `name` if it is the only one. Of several values for an element, as in time steps, the
/// last counts. All ranks call this together, and throw the same InputError.
std::vector<double> read_element_data(std::filesystem::path const& file,
                                      std::optional<std::string> const& name,
                                      std::vector<std::uint64_t> const& tags,
                                      parallel::World const& world);

}  // namespace fluence::radiation
