#pragma once

#include "radiation/problem/problem.hpp"

/// Reads how space, direction and photon energy are divided.
namespace fluence::radiation {

inline constexpr std::int64_t most_groups = 10'000;

/// The one that [mesh] asks for, if it does.
std::optional<Geometry> read_geometry(io::Section const& input);

/// Checks [mesh], and then defines or reads the mesh. Adds any file to `files`.
std::pair<Mesh, Share> read_mesh(io::Section const& input, parallel::World const& world,
                                 PartitionCosts const& costs,
                                 std::vector<std::filesystem::path>& files);

/// A set over the whole sphere.
Quadrature read_angles(io::Section const& input, std::optional<Geometry> geometry);

/// Keeps only the ordinates that the mesh's geometry tells apart.
void fold_angles(io::Section const& input, Problem& problem);

/// A point, with three coordinates or only those that the mesh has.
Vec3 read_point(io::Section const& input, std::string_view key, Geometry geometry);

/// Sets the problem's bounds, in keV, unless the table leaves it grey.
void read_groups(io::Section const& input, Problem& problem);

}  // namespace fluence::radiation
