#pragma once

#include "radiation/problem/problem.hpp"

/// Reads how space, direction and photon energy are divided.
namespace fluence::radiation {

/// Checks [mesh], and then defines or reads the mesh. Adds any file to `files`.
std::unique_ptr<WholeMesh> read_mesh(io::Section const& input,
                                     std::vector<std::filesystem::path>& files);

Quadrature read_angles(io::Section const& input);

/// The bounds in keV; none for a grey problem.
std::vector<double> read_groups(io::Section const& input);

}  // namespace fluence::radiation
