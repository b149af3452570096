#pragma once

#include "radiation/mesh/msh_checks.hpp"
#include "radiation/mesh/msh_contents.hpp"

/// The physical groups of a mesh that the ranks have divided. All make these calls together.
namespace fluence::radiation::msh {

/// A zone or a face, as the whole mesh numbers them, that is part of an entity.
struct Membership {
  std::uint32_t member = 0;
  std::int64_t entity = 0;
};

/// Matches the surface elements that the ranks have read with this rank's exterior faces. Those
/// that are inside the mesh, or apart from it, bound nothing.
std::vector<Membership> find_surfaces(Piece const& held, Contents const& contents,
                                      parallel::World const& world);

/// Adds to the memberships of this rank's own zones those of the other zones that it holds.
std::vector<Membership> with_those_of_ghosts(std::vector<Membership> own, Share const& share,
                                             parallel::World const& world);

/// The groups of a dimension that have members on any rank, in order of number, with those of this
/// rank. Groups with one name are one set.
std::vector<NamedSet> name_sets(std::vector<Membership> const& memberships, int dimension,
                                Share const& share, Contents const& contents,
                                parallel::World const& world);

}  // namespace fluence::radiation::msh
