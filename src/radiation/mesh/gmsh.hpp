#pragma once

#include <filesystem>

#include "radiation/mesh/mesh.hpp"

namespace fluence::radiation {

/// Reads MSH of versions 1 to 4.1, text or binary, whose coordinates are in units of `unit` cm.
/// Zones keep the order of the file. Throws InputError.
Mesh read_gmsh(std::filesystem::path const& file, double unit = 1);

}  // namespace fluence::radiation
