#pragma once

#include "radiation/problem/problem.hpp"

/// Reads how space, direction and photon energy are divided.
namespace fluence::radiation {

inline constexpr std::int64_t most_groups = 10'000;

/// Checks [mesh], and then defines or reads the mesh. Adds any file to `files`.
std::pair<Mesh, Share> read_mesh(io::Section const& input, parallel::World const& world,
                                 PartitionCosts const& costs,
                                 std::vector<std::filesystem::path>& files);

Quadrature read_angles(io::Section const& input);

/// Sets the problem's bounds, in keV, unless the table leaves it grey.
void read_groups(io::Section const& input, Problem& problem);

}  // namespace fluence::radiation
