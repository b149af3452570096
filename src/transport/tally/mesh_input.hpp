#pragma once

#include "io/input.hpp"
#include "transport/tally/mesh.hpp"

namespace fluence::transport {

/// Reads the voxels of an entry of [[tallies.meshes]], which may also have the keys in `others`.
/// It appends to `table` what the mesh looks up there. Throws InputError.
Mesh read_mesh(io::Section const& input, std::vector<std::string> const& others,
               std::vector<double>& table);

}  // namespace fluence::transport
