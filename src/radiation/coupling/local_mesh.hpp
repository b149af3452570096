#pragma once

#include "fluence/radiation_data.hpp"
#include "radiation/mesh/share.hpp"

/// Between a host code's arrays and the mesh that a rank holds, which has other ranks' zones too.
namespace fluence::radiation {

/// The place in a rank's mesh of each node that its host code has, or no_node if no zone uses it.
using NodePlaces = std::vector<std::uint32_t>;

/// The ranks keep the zones that they give, in that order. They call this together, and all throw
/// InputError if the zones make no mesh.
std::pair<Mesh, Share> join_meshes(LocalMesh const& local, Geometry geometry,
                                   parallel::World const& world, NodePlaces& places);

/// The reverse, for a mesh that Fluence has divided: this rank's own zones, with no named sets.
LocalMesh own_part(Mesh const& mesh, Share const& share, NodePlaces& places);

}  // namespace fluence::radiation
